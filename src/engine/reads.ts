import type { ReadOptions, Result } from '../api.ts';
import { FreshetError } from '../error.ts';
import { diagnosticFromDuckDB } from '../project/engine-error.ts';
import { jsonObject } from '../sql/json.ts';
import type { Core } from './core.ts';
import { type Reading, readingOf } from './reading.ts';
import { joinRows, resultOf } from './results.ts';

export async function read(core: Core, name: string, options: ReadOptions): Promise<Result> {
  const { limit, after = '0' } = options;
  if (!/^\d{1,15}$/.test(after))
    throw new FreshetError('invalid', `"${after}" is not the place of a page`, {
      hint: 'Follow the "next" of the page before.',
    });
  if (limit !== undefined && !(Number.isSafeInteger(limit) && limit > 0))
    throw new FreshetError('invalid', 'the limit must be a positive whole number');
  return fetchRows(core, await readingOf(core, name, options), limit, Number(after));
}

async function fetchRows(
  { views }: Core,
  reading: Reading,
  limit: number | undefined,
  offset: number,
): Promise<Result> {
  const { text, more } = await views.read(reading.ids, (snapshot, connection) =>
    joinRows(connection, reading.rows(snapshot), jsonObject(reading.columns), { limit, offset }),
  );
  return resultOf(reading.columns, text, more ? String(offset + (limit as number)) : undefined);
}

/** DuckDB's complaints about users' SQL and values are their mistakes; anything else is a failure. */
export function asFreshetError(error: unknown, sql = ''): FreshetError {
  if (error instanceof FreshetError) return error;
  const { message, hint } = diagnosticFromDuckDB(error, { file: '', source: sql, start: 0, end: sql.length });
  const theirs = /^(Binder|Catalog|Parser|Conversion|Invalid Input|Out of Range|Not implemented) Error/.test(
    (error as Error).message,
  );
  return new FreshetError(theirs ? 'invalid' : 'failed', message, { hint, cause: error });
}
