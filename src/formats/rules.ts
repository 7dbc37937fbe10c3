// The parts of a definition that are SQL: defaults, generated columns and checks.
import { identifier, literal } from '../sql/quote.ts';
import type { DeclaredColumn, RowSchema } from './schema.ts';

const TOKEN = /'(?:[^']|'')*'|"((?:[^"]|"")*)"|([\p{L}_][\p{L}\p{N}_$]*)(\s*\(\s*\)|\s*\()?/gu;

const CLOCK = new Map([
  ...['now', 'current_timestamp', 'get_current_timestamp', 'transaction_timestamp'].map((name) => [name, ''] as const),
  ...['current_localtimestamp', 'localtimestamp'].map((name) => [name, '::TIMESTAMP'] as const),
  ...['current_date', 'today'].map((name) => [name, '::DATE'] as const),
  ...['current_localtime', 'localtime'].map((name) => [name, '::TIMESTAMP::TIME'] as const),
  ...['current_time', 'get_current_time'].map((name) => [name, '::TIMETZ'] as const),
]);

/** A default with the time of arrival in place of the clock, so that a replay gives the same value. */
export function defaultOf({ default: sql, type }: DeclaredColumn): string {
  const steady = (sql ?? 'NULL').replace(TOKEN, (token, quoted?: string, word?: string, call?: string) => {
    const cast = call?.endsWith('(') ? undefined : CLOCK.get((word ?? quoted ?? '').toLowerCase());
    return cast === undefined ? token : `(_arrived${cast})`;
  });
  return `CAST((${steady}\n) AS ${type})`;
}

/** The columns that an expression names. */
function columnsIn(sql: string, columns: DeclaredColumn[]): DeclaredColumn[] {
  const names = [...sql.matchAll(TOKEN)].map(([, quoted, word, call]) =>
    (quoted?.replaceAll('""', '"') ?? (call ? undefined : word))?.toLowerCase(),
  );
  return columns.filter(({ name }) => names.includes(name.toLowerCase()));
}

/** The generated columns, each after those that it uses. */
export function generatedColumns({ columns }: RowSchema): (DeclaredColumn & { generated: string })[] {
  const ordered: (DeclaredColumn & { generated: string })[] = [];
  const seen = new Set<DeclaredColumn>();
  const visit = (column: DeclaredColumn): void => {
    const { generated } = column;
    if (generated === undefined || seen.has(column)) return;
    seen.add(column);
    columnsIn(generated, columns).forEach(visit);
    ordered.push({ ...column, generated });
  };
  columns.forEach(visit);
  return ordered;
}

/** A value inside a reason: in quotes, and cut short. */
export function quoted(value: string): string {
  const text = `(${value})::VARCHAR`;
  return `coalesce('"' || left(${text}, 100) || if(length(${text}) > 100, '..."', '"'), 'NULL')`;
}

/** SQL for text such as `"lat" is "91"`, for each column that an expression names. */
export function valuesIn(sql: string, columns: DeclaredColumn[]): string {
  const parts = columnsIn(sql, columns).map(
    ({ name }) => `${literal(`column "${name}" is `)} || ${quoted(identifier(name))}`,
  );
  return parts.length > 0 ? `': ' || concat_ws(', ', ${parts.join(', ')})` : "''";
}
