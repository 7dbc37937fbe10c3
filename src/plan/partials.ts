import type { Merge } from './aggregates.ts';
import { unique } from './flow.ts';
import type { Sql } from './stages.ts';

export interface Call {
  field: string;
  sql: string;
  /** A DISTINCT call has none: what it reads becomes part of the partials' groups. */
  merge: Merge | undefined;
  reads: string[];
}

export const groupBy = (fields: string[]): string => (fields.length > 0 ? ` GROUP BY ${fields.join(', ')}` : '');

/** SQL that folds rows to partials by `groups` and `time`, merges partials, and finishes them. */
export function partials(
  groups: string[],
  calls: Call[],
  time?: string,
): { fold: Sql; compact: Sql; finals: string[] } {
  const keys = unique([...groups, ...calls.flatMap(({ merge, reads }) => (merge ? [] : reads))]);
  const merging = calls.filter((call): call is Call & { merge: Merge } => !!call.merge);
  const select = (rows: string, timed: string | undefined, values: string[]): string => {
    const list = [...keys, ...(timed ? [`${timed} AS __t`] : []), ...values];
    return `SELECT ${list.join(', ')} FROM (${rows})${groupBy([...keys, ...(timed ? ['__t'] : [])])}`;
  };
  return {
    fold: (rows) =>
      select(
        rows,
        time,
        merging.map(({ merge, sql, field }) => `${merge.partial(sql)} AS ${field}_part`),
      ),
    compact: (rows) =>
      select(
        rows,
        time && '__t',
        merging.map(({ merge, field }) => `${merge.combine(`${field}_part`)} AS ${field}_part`),
      ),
    finals: calls.map(({ merge, sql, field }) => `${merge?.final(`${field}_part`) ?? sql} AS ${field}`),
  };
}
