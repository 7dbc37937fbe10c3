import { messageOf } from '../error.ts';

/** An error's message without the statement that DuckDB quotes, cut short in ways that could leave half a secret. */
export function causeOf(error: unknown): string {
  return messageOf(error).replace(/\s*\nLINE \d+:.*/s, '');
}
