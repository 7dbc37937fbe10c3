import { join } from 'node:path';
import type { RowBatch, RowTarget } from '../connectors/sink.ts';
import type { Column, Connection } from '../sql/database.ts';
import { jsonObject } from '../sql/json.ts';
import { identifier } from '../sql/quote.ts';
import { readParquet } from '../storage/parquet.ts';
import { type StateFile, writeStateFile } from './parquet.ts';

/** The changes of one snapshot, numbered from 0, in a file that is on disk before the first is sent. */
export interface OutboxState extends StateFile {
  columns: Column[];
  /** Where the batch under way starts. */
  start: number;
  /** Changes before this are confirmed. It passes `start` only while a refused batch is sent in parts. */
  sent: number;
}

/** The changes numbered `start <= n < end`. */
export interface Slice {
  start: number;
  end: number;
}

/** Small, since a batch reads a whole row group. */
const rowGroup = 4096;

/** Rows are kept as values, and rendered when they are sent, because what renders them may hold secrets. */
export class Outbox {
  readonly state: OutboxState;
  readonly #connection: Connection;
  readonly #file: string;

  constructor(connection: Connection, directory: string, state: OutboxState) {
    this.state = state;
    this.#connection = connection;
    this.#file = readParquet([join(directory, state.name)]);
  }

  static async write(
    connection: Connection,
    directory: string,
    changes: string,
    columns: Column[],
  ): Promise<OutboxState> {
    const numbered = `SELECT row_number() OVER (ORDER BY texts IS NOT NULL, _at, key) - 1 AS n, * FROM (${changes})`;
    const file = await writeStateFile(connection, directory, `${numbered} ORDER BY n`, rowGroup);
    return { ...file, columns, start: 0, sent: 0 };
  }

  /** A SELECT of `slot`, `key`, `_id` and `_at` for what is not confirmed. */
  unconfirmed(): string {
    return `SELECT slot, key, _id, _at FROM ${this.#file} WHERE n >= ${this.state.sent}`;
  }

  async nextBatch({ batchRows, batchBytes }: RowTarget): Promise<Slice> {
    const { start, rows } = this.state;
    const most = { start, end: Math.min(rows, start + batchRows) };
    if (most.end - start === 1) return most;
    const { end } = await this.#connection.row<{ end: number }>(
      `SELECT max(n)::DOUBLE + 1 AS "end" FROM (
         SELECT n, strlen(coalesce(texts::VARCHAR, key)) AS bytes ${this.#from(most)}
         QUALIFY sum(bytes) OVER (ORDER BY n) - bytes < ${batchBytes})`,
    );
    return { start, end };
  }

  /** A change that has a row and no payload is one that the target's SQL gave NULL for. */
  async batch(slice: Slice, target: RowTarget): Promise<RowBatch & { blank: boolean }> {
    const rendered = await target.render(this.#connection, this.#rows(slice), this.state.columns);
    const changes = await this.#connection.rows<{ key: string; payload: string | null; removed: boolean }>(
      `SELECT __key AS key, CASE WHEN NOT __removed THEN __payload END AS payload, __removed AS removed
       FROM (${rendered}) WHERE ${target.removes} OR NOT __removed ORDER BY __n`,
    );
    return {
      id: `${this.state.name.split('.')[0]}-${slice.start}-${slice.end}`,
      changes,
      blank: changes.some(({ payload, removed }) => payload === null && !removed),
    };
  }

  /** The first change of the slice as JSON: its row, or its key if it is a removal. */
  async raw(slice: Slice): Promise<string> {
    const { raw } = await this.#connection.row<{ raw: string }>(
      `SELECT CASE WHEN __removed THEN __key ELSE ${jsonObject(this.state.columns)} END AS raw FROM (${this.#rows(slice)})`,
    );
    return raw;
  }

  #rows(slice: Slice): string {
    const values = this.state.columns.map(
      ({ name, type }, index) => `box.texts[${index + 1}]::${type} AS ${identifier(name)}`,
    );
    return `SELECT box.n AS __n, box.key AS __key, box.texts IS NULL AS __removed, ${values.join(', ')}
      FROM (${this.#from(slice)}) AS box`;
  }

  #from({ start, end }: Slice): string {
    return `FROM ${this.#file} WHERE n >= ${start} AND n < ${end}`;
  }
}
