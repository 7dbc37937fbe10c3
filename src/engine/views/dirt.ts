// What a scope node has to recompute at its next refresh.
import type { Connection } from '../../sql/database.ts';
import { among, hashOf, type Listing, type Table } from './table.ts';

/** It is saved with each checkpoint. */
export interface DirtMemory {
  /** State rows of later inserts are dirty. */
  cleanRun: number;
  /** State rows inserted or taken back since the last refresh. */
  dirtyRows: number;
  /** The hash and the time of some of those. */
  listed?: Place[];
}

interface Place {
  __h?: number;
  __t?: number | null;
}

/** Up to this many dirty rows are listed, which spares a small change the statements that would find them again. */
const maxListed = 1000;

/** Dirty are the scopes of the state rows inserted since the last refresh, and of those taken back. */
export class Dirt {
  readonly #memory: DirtMemory;
  readonly #state: Table;
  /** The places of the rows that were taken back and are not listed. */
  readonly #marks: Table | undefined;
  readonly #hashed: string[];
  readonly #columns: string[];

  constructor(memory: DirtMemory, state: Table, marks: () => Table | undefined, hashed: string[], timed: boolean) {
    this.#memory = memory;
    this.#state = state;
    this.#hashed = hashed;
    this.#columns = [...(state.keyed ? ['__h'] : []), ...(timed ? ['__t'] : [])];
    this.#marks = this.#columns.length > 0 ? marks() : undefined;
  }

  get rows(): number {
    return this.#memory.dirtyRows;
  }

  /** Nothing has been refreshed yet. */
  get first(): boolean {
    return this.#memory.cleanRun === 0;
  }

  async create(): Promise<void> {
    await this.#marks?.create(`SELECT ${this.#columns.join(', ')} FROM ${this.#state.name}`);
  }

  /** `size` is about how many rows there are, if that is known. */
  async insert(rows: string, size: number | undefined): Promise<void> {
    const listing = this.#listing(size);
    this.#memory.dirtyRows += await this.#state.insert(rows, listing);
  }

  async remove(key: string[], gone: string, within: string, size: number | undefined): Promise<void> {
    const listing = this.#listing(size);
    const removed = await this.#state.deleteKeys(key, gone, within, listing);
    const marks = this.#columns.map((name) => (name === '__h' ? hashOf(this.#hashed) : name));
    if (removed > 0 && !listing) await this.#marks?.insert(`SELECT DISTINCT ${marks.join(', ')} FROM (${gone})`);
    this.#memory.dirtyRows += removed;
  }

  /** A condition for the rows of the dirty keys. */
  keys(): string {
    return this.#allListed ? among('__h', this.#listed('__h'), 'UINTEGER') : `__h IN (${this.#select('__h')})`;
  }

  /** How many dirty rows each time after `from` has. */
  async times(connection: Connection, from: number): Promise<{ t: number; count: number }[]> {
    if (this.#allListed) return this.#listed('__t').flatMap((t) => (t > from ? { t, count: 1 } : []));
    return connection.rows(
      `SELECT __t::DOUBLE AS t, count(*)::DOUBLE AS count FROM (${this.#select('__t')})
       ${Number.isFinite(from) ? `WHERE __t > ${from}` : ''} GROUP BY __t`,
    );
  }

  /** Infinite if there is none. */
  async earliest(connection: Connection): Promise<number> {
    if (this.#allListed) return this.#listed('__t').reduce((least, t) => Math.min(least, t), Infinity);
    const sql = `SELECT min(__t)::DOUBLE AS t FROM (${this.#select('__t')})`;
    return (await connection.row<{ t: number | null }>(sql)).t ?? Infinity;
  }

  /** After a refresh, and after the state was tidied. */
  async clear(small: boolean): Promise<void> {
    await this.#marks?.delete('true');
    await this.#marks?.tidy(small);
    Object.assign(this.#memory, { cleanRun: this.#state.facts.run, dirtyRows: 0, listed: [] });
  }

  get #allListed(): boolean {
    return this.#memory.listed?.length === this.rows;
  }

  #listing(size = Infinity): Listing | undefined {
    if (this.#columns.length === 0 || !this.#allListed || this.rows + size > maxListed) return undefined;
    return {
      columns: this.#columns.map((name) => `${name}::DOUBLE AS ${name}`),
      take: (places) => {
        this.#memory.listed = this.#memory.listed?.concat(places);
      },
    };
  }

  #listed(column: keyof Place): number[] {
    return [...new Set(this.#memory.listed?.flatMap((place) => place[column] ?? []))];
  }

  #select(column: keyof Place): string {
    const listed = this.#listed(column);
    return [
      `SELECT ${column} FROM ${this.#state.name} WHERE __run > ${this.#memory.cleanRun}`,
      ...(this.#marks?.facts.rows ? [`SELECT ${column} FROM ${this.#marks.name}`] : []),
      ...(listed.length > 0 ? [`SELECT unnest('[${listed}]'::${column === '__h' ? 'UINTEGER' : 'BIGINT'}[])`] : []),
    ].join(' UNION ALL ');
  }
}
