import type { Problem } from './messages.ts';

/** The server refused a request, or could not be reached. */
export class RequestError extends Error {
  override readonly name = 'RequestError';
  /** There is none if no answer came. */
  readonly status: number | undefined;
  readonly hint: string | undefined;
  readonly position: Problem['position'];

  constructor({ detail, status, hint, position }: Problem, cause?: unknown) {
    super(detail, cause === undefined ? {} : { cause });
    this.status = status;
    this.hint = hint;
    this.position = position;
  }
}
