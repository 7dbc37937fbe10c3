import { messageOf } from '../error.ts';
import type { Connection } from '../sql/database.ts';
import { identifier } from '../sql/quote.ts';
import type { Dialect } from './convert/dialect.ts';
import type { Suite } from './expectations/suite.ts';
import type { Records } from './records.ts';
import type { RowSchema } from './schema.ts';
import type { Scratch } from './scratch.ts';

/** What decoding works with. */
export interface Workshop {
  connection: Connection;
  scratch: Scratch;
  schema: RowSchema;
  suite: Suite;
  utc: boolean;
}

export interface Item {
  records: Records;
  arrived: number;
}

export interface Rejected {
  /** The record's position in its piece. */
  index: number;
  reason: string;
}

/** Consecutive records, good and bad, as rows of a scratch table, of which the piece holds one use. */
export interface Piece {
  table: string;
  /** SQL for a row's position in the piece. */
  index: string;
  /** SQL that is true of the table's rows that belong to the piece. */
  where: string;
  arrived: string;
  /** The number of records of each item. */
  counts: number[];
  rejected: Rejected[];
  /** The text of some records, when the input is not text. */
  raw?(indexes: number[]): Promise<string[]>;
}

/** Each item of a piece, with the position of its first record, and its rejects. */
export function* sharesOf(
  { counts, rejected }: Piece,
  items: Item[],
): Generator<Item & { start: number; count: number; rejected: Rejected[] }> {
  let [start, next] = [0, 0];
  for (const [position, item] of items.entries()) {
    const count = counts[position] ?? 0;
    const from = next;
    while ((rejected[next]?.index ?? Number.POSITIVE_INFINITY) < start + count) next++;
    yield { ...item, start, count, rejected: rejected.slice(from, next) };
    start += count;
  }
}

/** A declared column's name in a scratch table, where it must not hide `rowid`. */
export function storedName(name: string): string {
  return identifier(`:${name.toLowerCase()}`);
}

/** The columns of a scratch table. */
export function storedColumns({ schema, suite }: Workshop): string {
  const names = schema.columns.map(({ name }) => `${identifier(name)} AS ${storedName(name)}`);
  return [...names, '__reason', ...suite.notes.map(({ name }) => name)].join(', ');
}

export function dialectOf(
  { schema: { options }, utc }: Workshop,
  { format, framing }: Records,
  thorough: boolean,
): Dialect {
  const shown = {
    date_order: options.date_order ?? framing.dateOrder,
    decimal_mark: options.decimal_mark ?? framing.decimalMark,
  };
  // Numbers that come from Parquet are printed by DuckDB, as those from JSON are.
  return { format: format === 'parquet' ? 'json' : format, options: { ...options, ...shown }, utc, thorough };
}

export async function findRejected(
  connection: Connection,
  piece: Pick<Piece, 'table' | 'index' | 'where'>,
): Promise<Rejected[]> {
  return connection.rows<Rejected>(
    `SELECT (${piece.index})::INTEGER AS index, __reason AS reason FROM ${piece.table}
     WHERE ${piece.where} AND __reason IS NOT NULL ORDER BY 1`,
  );
}

/** Whether DuckDB threw because of the data that it read, and not for want of memory or disk. */
export function isDataError(error: unknown): boolean {
  return /^(Invalid Input|Conversion|Out of Range|Invalid|Not implemented) Error|^(Error: )?(TProtocol|Invalid)/.test(
    messageOf(error),
  );
}
