import type { Sql } from '../../plan/stages.ts';
import type { Connection } from '../../sql/database.ts';

/** What is known of a table without asking it. It is saved with each checkpoint. */
export interface TableFacts {
  rows: number;
  /** Rows removed since the table was last written whole; they still take room. */
  removed: number;
  /** The `__run` of the latest insert. */
  run: number;
  /** Sorted stretches, oldest first: the first `__run` of each, and its size. */
  sorted: [first: number, rows: number][];
  /** The rows after the last sorted stretch, and the `__run` before them. */
  tail: { after: number; rows: number };
}

/** Asks a statement for some columns of the rows that it changes. */
export interface Listing {
  columns: string[];
  take(rows: object[]): void;
}

export const newTableFacts = (): TableFacts => ({
  rows: 0,
  removed: 0,
  run: 0,
  sorted: [],
  tail: { after: 0, rows: 0 },
});

/** Up to this many keys, DuckDB looks them up in each block's bounds instead of scanning. */
export const fewKeys = 2048;

/** Past this, running a statement takes much longer than planning it. */
export const manyRows = 30_000;

const maxTailRows = 32_768;
const maxTailRuns = 128;
/** A stretch is merged with what follows it unless it is this many times as large. */
const stretchRatio = 4;

export const hashOf = (fields: string[]): string => `(hash(${fields.join(', ')}) >> 32)::UINTEGER`;

/** A short list is planned faster as it is, and a long one is parsed faster as a text. */
export function among(column: string, values: number[], type: string): string {
  if (values.length === 0) return 'false';
  return `${column} IN (${values.length <= 16 ? values.join(', ') : `SELECT unnest('[${values}]'::${type}[])`})`;
}

export function sameKey(key: string[], a: string, b: string): string {
  return key.map((field) => `${a}.${field} IS NOT DISTINCT FROM ${b}.${field}`).join(' AND ') || 'true';
}

/** The net change: rows that were both added and taken back are left out. */
export function netChange(fields: string[], changes: string): string {
  return `SELECT ${[...fields, 'sum(_diff)::INTEGER AS _diff'].join(', ')} FROM (${changes})
    ${fields.length > 0 ? `GROUP BY ${fields.join(', ')}` : ''} HAVING sum(_diff) <> 0`;
}

/**
 * A table of view state. It has no index: rows carry `__h`, a hash of the fields that they are found by, and lie
 * sorted by it in a few stretches, so that a lookup skips most blocks. `__run` tells which insert brought a row.
 */
export class Table {
  readonly name: string;
  readonly facts: TableFacts;
  readonly #connection: () => Connection;
  readonly #hashed: string[];
  readonly #order: string;

  /** Rows are sorted by `before`, their hash, then `after`. */
  constructor(
    connection: () => Connection,
    name: string,
    facts: TableFacts,
    hashed: string[],
    order: { before?: string; after?: string } = {},
  ) {
    this.#connection = connection;
    this.name = name;
    this.facts = facts;
    this.#hashed = hashed;
    this.#order = [order.before, hashed.length > 0 && '__h', order.after].filter(Boolean).join(', ');
  }

  get keyed(): boolean {
    return this.#hashed.length > 0;
  }

  /** A SELECT of the rows, without the table's own columns. */
  rows(where = 'true'): string {
    return `SELECT * EXCLUDE (__run${this.keyed ? ', __h' : ''}) FROM ${this.name} WHERE ${where}`;
  }

  /** A condition for the rows that may share their hashed fields with one of `rows`. */
  near(rows: string, fields = this.#hashed): string {
    return this.keyed ? `__h IN (SELECT ${hashOf(fields)} FROM (${rows}))` : 'true';
  }

  async create(empty: string): Promise<void> {
    await this.#connection().run(`CREATE OR REPLACE TABLE ${this.name} AS ${this.#stamped(empty, 0)} LIMIT 0`);
  }

  async insert(rows: string, listing?: Listing): Promise<number> {
    const count = await this.#change(`INSERT INTO ${this.name} ${this.#stamped(rows, this.facts.run + 1)}`, listing);
    if (count > 0) this.facts.run += 1;
    this.facts.rows += count;
    this.facts.tail.rows += count;
    return count;
  }

  async delete(where: string, listing?: Listing): Promise<number> {
    if (this.facts.rows === 0) return 0;
    const count = await this.#change(`DELETE FROM ${this.name} AS __own WHERE ${where}`, listing);
    this.facts.rows -= count;
    this.facts.removed += count;
    return count;
  }

  /** Deletes the rows that have the key of one of `rows`. */
  deleteKeys(key: string[], rows: string, within = this.near(rows), listing?: Listing): Promise<number> {
    return this.delete(
      `${within} AND EXISTS (FROM (${rows}) AS __gone WHERE ${sameKey(key, '__own', '__gone')})`,
      listing,
    );
  }

  /**
   * Sorts and compacts the latest rows, if it is time to. Sorting pays only while changes are `small`, since
   * large ones scan anyway. All rows that it rewrites count as part of the latest insert.
   */
  async tidy(small: boolean, compact?: Sql): Promise<void> {
    const { rows, removed, run, sorted, tail } = this.facts;
    if (removed > rows + maxTailRows) return this.rewrite(compact);
    if (!this.#order && !compact) return;
    if (run - tail.after < maxTailRuns && !(small && this.#order && tail.rows > maxTailRows)) return;
    if (!small && !compact) return;
    let [first, size] = [tail.after + 1, tail.rows];
    for (let last = sorted.at(-1); small && last && last[1] < stretchRatio * size; last = sorted.at(-1)) {
      [first, size] = [last[0], size + last[1]];
      sorted.pop();
    }
    if (sorted.length === 0) return this.rewrite(compact);
    const latest = this.rows(`__run >= ${first}`);
    await this.#connection().fill('__tidied', compact?.(latest, size > manyRows) ?? latest);
    await this.delete(`__run >= ${first}`);
    const count = await this.#connection().run(`INSERT INTO ${this.name} ${this.#inOrder('FROM __tidied')}`);
    await this.#connection().release('__tidied', count);
    sorted.push([first, count]);
    Object.assign(this.facts, { rows: this.facts.rows + count, tail: { after: run, rows: 0 } });
  }

  async rewrite(compact?: Sql): Promise<void> {
    const all = compact?.(this.rows(), this.facts.rows > manyRows) ?? this.rows();
    await this.#connection().run(`CREATE OR REPLACE TABLE ${this.name} AS ${this.#inOrder(all)}`);
    const { rows } = await this.#connection().row<{ rows: number }>(
      `SELECT count(*)::DOUBLE AS rows FROM ${this.name}`,
    );
    Object.assign(this.facts, { rows, removed: 0, sorted: [[0, rows]], tail: { after: this.facts.run, rows: 0 } });
  }

  async #change(statement: string, listing: Listing | undefined): Promise<number> {
    if (!listing) return this.#connection().run(statement);
    const rows = await this.#connection().rows<object>(`${statement} RETURNING ${listing.columns.join(', ')}`);
    listing.take(rows);
    return rows.length;
  }

  #inOrder(rows: string): string {
    return `${this.#stamped(rows, this.facts.run)}${this.#order && ` ORDER BY ${this.#order}`}`;
  }

  #stamped(rows: string, run: number): string {
    return `SELECT *${this.keyed ? `, ${hashOf(this.#hashed)} AS __h` : ''}, ${run}::BIGINT AS __run FROM (${rows})`;
  }
}
