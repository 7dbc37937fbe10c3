import type { DuckDBVarCharVector } from '@duckdb/node-api';
import { judge } from './judge.ts';
import { dialectOf, type Item, isDataError, type Piece, type Rejected, storedColumns, type Workshop } from './piece.ts';
import { lineReader } from './readers/readers.ts';
import type { Records } from './records.ts';

/** The input after which the table is left for a new one. */
const TABLE_BYTES = 16 << 20;

const LINES = `SELECT unnest(string_split($1::VARCHAR, chr(10))) AS __line, unnest(range($2::BIGINT, $3::BIGINT)) AS __row,
  make_timestamptz(unnest(string_split($4::VARCHAR, ','))::BIGINT) AS _arrived`;

/** Batches with the same key are read by the same statement. */
export function readingKey({ format, framing, lines }: Records): string {
  return JSON.stringify([format, framing.csv, framing.dateOrder, framing.decimalMark, lines.escaped]);
}

/**
 * Decodes small batches, whose cost would be mostly planning. One prepared statement takes their text as a parameter
 * and appends it to a table that many calls share, so that nothing is created or deleted for each.
 */
export class SmallBatches {
  readonly #workshop: Workshop;
  #current: { table: string; rows: number; bytes: number } | undefined;

  constructor(workshop: Workshop) {
    this.#workshop = workshop;
  }

  /** The items share a `readingKey`, and each has records. With `doubtful`, some are known not to be plainly good. */
  async decode(items: [Item, ...Item[]], doubtful = false): Promise<Piece> {
    const target = await this.#table(items[0].records);
    const counts = items.map(({ records }) => records.count);
    const first = target.rows;
    const end = counts.reduce((sum, count) => sum + count, first);
    const text = items.map(({ records }) => records.lines.bytes.toString()).join('\n');
    const arrivals = items.map(({ records, arrived }) => `,${Math.round(arrived * 1000)}`.repeat(records.count));
    const insert = (thorough: boolean): Promise<Rejected[]> =>
      this.#insert(target.table, items[0].records, thorough, [
        text,
        BigInt(first),
        BigInt(end),
        arrivals.join('').slice(1),
      ]);
    const rejected = await insert(doubtful).catch((error) => {
      if (doubtful || !isDataError(error)) throw error;
      return insert(true);
    });
    target.rows = end;
    target.bytes += text.length;
    this.#workshop.scratch.use(target.table);
    const where = `__row BETWEEN ${first} AND ${end - 1}`;
    return { table: target.table, index: `__row - ${first}`, where, arrived: '_arrived', counts, rejected };
  }

  async #insert(table: string, records: Records, thorough: boolean, values: (string | bigint)[]): Promise<Rejected[]> {
    const statement = await this.#workshop.scratch.prepared(
      `${table} ${thorough} ${readingKey(records)}`,
      () => `INSERT INTO ${table} ${this.#select(LINES, records, thorough)}${thorough ? ' RETURNING __reason' : ''}`,
    );
    values.forEach((value, i) => {
      if (typeof value === 'string') statement.bindVarchar(i + 1, value);
      else statement.bindBigInt(i + 1, value);
    });
    const result = await statement.run();
    try {
      const rejected: Rejected[] = [];
      for (let chunk = 0, index = 0; thorough && chunk < result.chunkCount; chunk++) {
        const reasons = result.getChunk(chunk).getColumnVector(0) as DuckDBVarCharVector;
        for (let row = 0; row < reasons.itemCount; row++, index++) {
          const reason = reasons.getItem(row);
          if (reason !== null) rejected.push({ index, reason });
        }
      }
      return rejected;
    } finally {
      result.closeSync();
    }
  }

  #select(lines: string, records: Records, thorough: boolean): string {
    const { schema, suite } = this.#workshop;
    const dialect = dialectOf(this.#workshop, records, thorough);
    const reader = lineReader(lines, records.lines.escaped, schema, dialect, records.framing);
    return `SELECT ${storedColumns(this.#workshop)}, __row, _arrived FROM (${judge(reader, schema, suite, dialect)})`;
  }

  async #table(records: Records): Promise<{ table: string; rows: number; bytes: number }> {
    const { scratch } = this.#workshop;
    if (this.#current && this.#current.bytes < TABLE_BYTES) return this.#current;
    const full = this.#current;
    const none = "SELECT '' AS __line, 0::BIGINT AS __row, now() AS _arrived";
    this.#current = { ...(await scratch.create(`AS ${this.#select(none, records, false)} LIMIT 0`)), bytes: 0 };
    if (full) await scratch.release(full.table);
    return this.#current;
  }
}
