/** Whose fault an error is. It decides the HTTP status and the exit code. */
export type Fault =
  | 'usage'
  | 'invalid'
  | 'forbidden'
  | 'not_found'
  | 'conflict'
  | 'expired'
  | 'mismatch'
  | 'too_large'
  | 'busy'
  | 'failed';

/** A stretch of a user's SQL. Lines and columns count from 1, and offsets from 0, in UTF-16 units. */
export interface Position {
  line: number;
  column: number;
  start: number;
  end: number;
}

/** An error for users: a short fact that quotes the object's name, then what to do about it. */
export class FreshetError extends Error {
  override readonly name = 'FreshetError';
  readonly fault: Fault;
  readonly hint: string | undefined;
  readonly position: Position | undefined;

  constructor(fault: Fault, message: string, options: { hint?: string; position?: Position; cause?: unknown } = {}) {
    super(message, { cause: options.cause });
    this.fault = fault;
    this.hint = options.hint;
    this.position = options.position;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
