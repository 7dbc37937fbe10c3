// The ledger says what a row sink's target holds once its outboxes are sent. An entry is a key's digest (`slot`),
// the key, the row's `_at`, and digests of its `_id` and its values (`sum`, which is NULL while in doubt). Entries
// lie in runs of Parquet, with weights of +1 and -1 that add up across runs. So a change costs one small file, and
// a filter applies to each run by itself.
import { join } from 'node:path';
import type { Connection } from '../sql/database.ts';
import { readParquet } from '../storage/parquet.ts';
import { type StateFile, writeStateFile } from './parquet.ts';
import { after, within } from './range.ts';

const fields = 'slot, key, _id, _at, sum';
const noEntries = `SELECT NULL::UUID AS slot, NULL::VARCHAR AS key, NULL::UUID AS _id, NULL::BIGINT AS _at,
  NULL::UUID AS sum, 1::TINYINT AS weight WHERE false`;
const runsBeforeMerge = 4;

export interface LedgerState {
  /** Oldest first. */
  runs: StateFile[];
  /** Entries up to this `_at` are forgotten, and the feed's rows there are never looked at. */
  floor: number;
}

export class Ledger {
  readonly #connection: Connection;
  readonly #directory: string;
  readonly #state: LedgerState;

  constructor(connection: Connection, directory: string, state: LedgerState) {
    this.#connection = connection;
    this.#directory = directory;
    this.#state = state;
  }

  /** A SELECT of the entries that meet a condition. */
  entries(condition: string): string {
    return `SELECT ${fields} FROM (${this.#net(this.#state.runs, condition)})`;
  }

  /** Both are SELECTs of entries. */
  async replace(removed: string, added: string): Promise<void> {
    const { runs } = this.#state;
    const weighted = (select: string, weight: number): string =>
      `SELECT ${fields}, ${weight}::TINYINT AS weight FROM (${select})`;
    runs.push(await this.#write(`${weighted(removed, -1)} UNION ALL ${weighted(added, 1)}`));

    // Merging runs of like size keeps their number logarithmic.
    let first = runs.length - 1;
    let rows = (runs[first] as StateFile).rows;
    while (first > 0 && (runs[first - 1] as StateFile).rows <= rows * 2) rows += (runs[--first] as StateFile).rows;
    if (runs.length - first >= runsBeforeMerge || runs.length > runsBeforeMerge ** 2) await this.merge(first);
  }

  /** Merging all runs leaves no trace of removed entries. */
  async merge(first = 0): Promise<void> {
    const merged = this.#state.runs.splice(first);
    if (merged.length > 0) this.#state.runs.push(await this.#write(`${this.#net(merged, 'true')} ORDER BY _at`));
  }

  #net(runs: StateFile[], condition: string): string {
    if (runs.length === 0 || condition === 'false') return noEntries;
    return `SELECT ${fields}, sum(weight)::TINYINT AS weight
      FROM ${readParquet(runs.map(({ name }) => join(this.#directory, name)))}
      WHERE ${within(after(this.#state.floor))} AND (${condition})
      GROUP BY ${fields} HAVING sum(weight) <> 0`;
  }

  #write(select: string): Promise<StateFile> {
    return writeStateFile(this.#connection, this.#directory, select);
  }
}
