import { literal, unglobbed } from '../../sql/quote.ts';
import { type Lines, UNDECODABLE, unescaped } from '../records.ts';

/** SQL for one field of a record. */
export interface Field {
  /** Its text, or NULL. Absent when the field comes as a `double`. */
  text?: string;
  /** A number that was read without passing through text. */
  double?: string;
  /** Its value, when that has the declared type already. */
  value?: string;
  /** Whether the record lacks it, as opposed to holding a NULL. */
  missing?: string;
}

/** Splits records into fields. */
export interface Reader {
  /** A SELECT with one row for each record, in order. The other SQL here reads its columns. */
  select: string;
  /** By the name of the declared column. A column without an entry is missing from every record. */
  fields: Map<string, Field>;
  /** Conditions under which a record cannot be read, each with SQL for the reason. */
  problems: [condition: string, reason: string][];
  /** The list of a record's field names. */
  names?: string;
}

/** The reason for a record that is well-formed, but says nothing about any column. */
export const NO_COLUMN = 'it has none of the declared columns';

/** The reason for a record that a fast reader doubts, until a thorough one has said what is wrong with it. */
export const UNEXAMINED = 'unexamined';

/** Adds columns to a SELECT. Each step may use those before it, and is computed once. */
export function extend(select: string, ...steps: string[][]): string {
  return steps.reduce((sql, step) => (step.length > 0 ? `SELECT *, ${step.join(', ')} FROM (${sql})` : sql), select);
}

export function fileArguments(path: string): string {
  return `${literal(unglobbed(path))}, hive_partitioning = false`;
}

/** Calls read_csv on a file of `Lines`, with nothing left to detection. */
export function readLinesAsCsv(path: string, lines: Lines, options: string): string {
  const limit = Math.max(lines.longest + 1024, 1 << 19);
  return `read_csv(${fileArguments(path)}, auto_detect = false, header = false, compression = 'none',
    new_line = '\\n', max_line_size = ${limit}, buffer_size = ${Math.max(limit * 2, 1 << 22)}, ${options})`;
}

/** A SELECT of `__line` from a file of `Lines`. */
export function linesOfFile(path: string, lines: Lines): string {
  const options = "columns = {__line: 'VARCHAR'}, delim = chr(1), quote = '', escape = ''";
  return `FROM ${readLinesAsCsv(path, lines, options)}`;
}

/** Gives `read` the text of each record, as `__raw`. */
export function fromLines(select: string, escaped: boolean, read: (select: string) => Reader): Reader {
  const reader = read(extend(select, [`${escaped ? unescaped('__line') : '__line'} AS __raw`]));
  if (!escaped) return reader;
  const reason = literal("it is not UTF-8 text; name its encoding, as in encoding = 'windows-1252'");
  return { ...reader, problems: [[`__line = ${literal(UNDECODABLE)}`, reason], ...reader.problems] };
}
