import { FreshetError } from '../error.ts';
import { diagnosticFromDuckDB } from '../project/engine-error.ts';

/** DuckDB's complaints about users' SQL and values are their mistakes; anything else is a failure. */
export function asFreshetError(error: unknown, sql = ''): FreshetError {
  if (error instanceof FreshetError) return error;
  const { message, hint } = diagnosticFromDuckDB(error, { file: '', source: sql, start: 0, end: sql.length });
  const theirs = /^(Binder|Catalog|Parser|Conversion|Invalid Input|Out of Range|Not implemented) Error/.test(
    (error as Error).message,
  );
  return new FreshetError(theirs ? 'invalid' : 'failed', message, { hint, cause: error });
}
