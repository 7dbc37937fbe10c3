// Columns that may be computed from the declared ones. Only those that the dashboard uses are written.
import { literal } from '../sql/quote.ts';
import { type Field, isGeometry, leavesOf } from './fields.ts';
import { FreeNames } from './names.ts';
import { arePlainNumbers, INSTANT } from './types.ts';

export interface Derived {
  name: string;
  type: string;
  sql: string;
  /** The field that it is made from. */
  path: string[];
  comment?: string;
}

export type Quote = (name: string) => string;

const stamps = [
  { pattern: String.raw`\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z| ?[-+]\d\d:?\d\d\b|[-+]\d\d\b)?` },
  { pattern: String.raw`\d{4}/\d\d/\d\d \d\d:\d\d:\d\d`, format: '%Y/%m/%d %H:%M:%S' },
  { pattern: String.raw`\w{3} \d\d \d\d:\d\d:\d\d \d{4}`, format: '%b %d %H:%M:%S %Y' },
  {
    pattern: String.raw`\b\d\d/\d\d/\d\d \d\d:\d\d:\d\d`,
    format: '%y/%m/%d %H:%M:%S',
    comment: 'This takes the year to come first, as in the logs of Spark and Hadoop.',
  },
];
/** `\dm` ends a terminal's colour code. */
const levels = String.raw`(?:\b|\dm)(TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|SEVERE|FATAL|CRITICAL)\b`;
const mostKeys = 6;

export function derivedColumns(fields: Field[], lines: boolean, quote: Quote): Derived[] {
  const names = new FreeNames(fields.map(({ name }) => name));
  const wishes = leavesOf(fields).flatMap((field) => (lines ? partsOfLine(field) : partsOfField(field, quote)));
  return wishes.map((column) => ({ ...column, name: names.take(column.name) }));
}

function partsOfField({ path, type, values, mixed }: Field, quote: Quote): Derived[] {
  const [top = '', ...inner] = path;
  const sql = quote(top) + inner.map((name) => `[${literal(name)}]`).join('');
  if (mixed) return [{ name: `${path.at(-1)} value`, type: 'DOUBLE', sql: `try_cast(${sql} AS DOUBLE)`, path }];
  if (type !== 'JSON') {
    // GeoJSON's wrapper says nothing about a field.
    return inner.length > 0 ? [{ name: (top === 'properties' ? inner : path).join(' '), type, sql, path }] : [];
  }
  if (!values.some((value) => isGeometry(value) && value.type === 'Point')) return [];
  return ['lon', 'lat'].map((name, at) => ({
    ...{ name, type: 'DOUBLE', path },
    sql: `try_cast(${sql} ->> '/coordinates/${at}' AS DOUBLE)`,
  }));
}

/** A log line's time, its level, and its usual `key=value` pairs. */
function partsOfLine({ path, values }: Field): Derived[] {
  const lines = values.map(String);
  const usual = (pattern: string): boolean => {
    const expression = new RegExp(pattern);
    return lines.filter((line) => expression.test(line)).length > lines.length / 2;
  };
  const parts: Omit<Derived, 'path'>[] = [];
  const stamp = stamps.find(({ pattern }) => usual(pattern));
  if (stamp) {
    let text = `regexp_extract(line, ${literal(stamp.pattern)})`;
    // A cast takes neither a comma before the fraction nor a space before the offset.
    const found = lines.slice(0, 200).flatMap((line) => line.match(stamp.pattern) ?? []);
    if (found.some((time) => time.includes(','))) text = `replace(${text}, ',', '.')`;
    if (found.some((time) => / [-+]/.test(time))) text = `regexp_replace(${text}, ' ([-+])', '\\1')`;
    const sql = stamp.format ? `try_strptime(${text}, ${literal(stamp.format)})` : `try_cast(${text} AS TIMESTAMPTZ)`;
    parts.push({ name: 'ts', type: INSTANT, sql, comment: stamp.comment });
  }
  if (usual(levels)) {
    parts.push({ name: 'level', type: 'VARCHAR', sql: `nullif(regexp_extract(line, ${literal(levels)}, 1), '')` });
  }
  const keys = new Set(lines.slice(0, 200).flatMap((line) => line.match(/(?<=^|[\s,])\w+(?==)/g) ?? []));
  for (const key of [...keys].filter((key) => usual(`\\b${key}=`)).slice(0, mostKeys)) {
    const sql = `parse_kv(line)[${literal(key)}]`;
    const value = new RegExp(String.raw`(?<=\b${key}=)\S*?(?=,?(?:\s|$))`);
    const texts = lines.flatMap((line) => line.match(value) ?? []);
    const type = arePlainNumbers(key, texts) ? 'DOUBLE' : 'VARCHAR';
    parts.push({ name: key, type, sql: type === 'DOUBLE' ? `try_cast(${sql} AS DOUBLE)` : sql });
  }
  return parts.map((part) => ({ ...part, path }));
}
