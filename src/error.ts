/** Whose fault an error is. It decides the HTTP status and the exit code. */
export type Fault = 'usage' | 'invalid' | 'not_found' | 'conflict' | 'too_large' | 'busy' | 'failed';

/** An error for users: a short fact that quotes the object's name, then what to do about it. */
export class FreshetError extends Error {
  override readonly name = 'FreshetError';
  readonly fault: Fault;
  readonly hint: string | undefined;

  constructor(fault: Fault, message: string, options: { hint?: string; cause?: unknown } = {}) {
    super(message, { cause: options.cause });
    this.fault = fault;
    this.hint = options.hint;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
