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

interface Rendered {
  key: string;
  payload: string | null;
  removed: boolean;
}

const batchesAhead = 16;
/** Small, since the batches ahead read whole row groups. */
const rowGroup = 16_384;

/** Rows are kept as values, and rendered when they are sent, because what renders them may hold secrets. */
export class Outbox {
  readonly state: OutboxState;
  readonly #connection: Connection;
  readonly #file: string;
  #rendered: (Slice & { changes: Rendered[] }) | undefined;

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

  /** The batches that come next. They are rendered together, since a statement costs more than a batch's rows do. */
  async nextBatches(target: RowTarget): Promise<Slice[]> {
    const { start, rows } = this.state;
    if (rows - start === 1) return [{ start, end: rows }];
    const { sizes } = await this.#connection.row<{ sizes: number[] }>(
      `SELECT list(strlen(coalesce(texts::VARCHAR, key))::DOUBLE ORDER BY n) AS sizes
       ${this.#from({ start, end: start + batchesAhead * target.batchRows })}`,
    );
    const batches: Slice[] = [];
    let end = start;
    while (end < rows && batches.length < batchesAhead) {
      const first = end;
      const last = Math.min(rows, first + target.batchRows);
      for (let bytes = 0; end < last && bytes < target.batchBytes; end++) bytes += sizes[end - start] as number;
      batches.push({ start: first, end });
    }
    // If a row cannot be rendered, each batch is tried by itself, which finds that row.
    const changes = await this.#render({ start, end }, target).catch(() => undefined);
    this.#rendered = changes && { start, end, changes };
    return batches;
  }

  /** A change that has a row and no payload is one that the target's SQL gave NULL for. */
  async batch(slice: Slice, target: RowTarget): Promise<RowBatch & { blank: boolean }> {
    const ahead = this.#rendered;
    const all =
      ahead && ahead.start <= slice.start && slice.end <= ahead.end
        ? ahead.changes.slice(slice.start - ahead.start, slice.end - ahead.start)
        : await this.#render(slice, target);
    const changes = all.filter(({ removed }) => target.removes || !removed);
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

  async #render(slice: Slice, target: RowTarget): Promise<Rendered[]> {
    const rendered = await target.render(this.#connection, this.#rows(slice), this.state.columns);
    return this.#connection.rows<Rendered>(
      `SELECT __key AS key, CASE WHEN NOT __removed THEN __payload END AS payload, __removed AS removed
       FROM (${rendered}) ORDER BY __n`,
    );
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
