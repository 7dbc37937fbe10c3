import type { Column } from '../../../src/sql/database.ts';
import { isNumeric, isTemporal } from '../layout/columns.ts';
import type { Row } from './connection.ts';

/** A subscription's rows by key. */
export class RowSet {
  readonly #rows = new Map<string, { row: Row; place: number }>();
  readonly #columns: Column[];
  readonly #key: string[];
  readonly #order: string[];
  #received = 0;

  constructor(columns: Column[], key: string[], order: string[]) {
    this.#columns = columns;
    this.#key = key;
    this.#order = order;
  }

  /** A hidden id says nothing of order, so `_id` sorts by when a row came: each message is in the order asked for. */
  apply(upsert: Row[], remove: Row[] = []): void {
    for (const key of remove) this.#rows.delete(rowId(key, this.#key));
    for (const row of this.#order.includes('-_id') ? upsert.toReversed() : upsert) {
      const id = rowId(row, this.#key);
      this.#rows.set(id, { row, place: this.#rows.get(id)?.place ?? this.#received++ });
    }
  }

  /** NULLs come last, as in DuckDB. Ties go by key, so that equal rows do not trade places. */
  sorted(): Row[] {
    const terms = [...this.#order, ...this.#key].map((term) => {
      const name = term.replace(/^-/, '');
      const type = this.#columns.find((column) => column.name === name)?.type ?? '';
      return { name, sign: term === name ? 1 : -1, rank: ranking(type) };
    });
    const ranked = [...this.#rows.values()].map(({ row, place }) => ({
      row,
      ranks: terms.map(({ name, rank }) => (name === '_id' ? place : row[name] == null ? null : rank(row[name]))),
    }));
    ranked.sort((left, right) => {
      for (const [index, { sign }] of terms.entries()) {
        const a = left.ranks[index];
        const b = right.ranks[index];
        if (a === b) continue;
        if (a == null) return 1;
        if (b == null) return -1;
        return a < b ? -sign : sign;
      }
      return 0;
    });
    return ranked.map(({ row }) => row);
  }
}

export function rowId(row: Row, key: string[]): string {
  return JSON.stringify(key.map((name) => row[name]));
}

function ranking(type: string): (value: unknown) => number | string {
  // Long integers and decimals arrive as text.
  if (isNumeric(type)) return Number;
  if (isTemporal(type)) return (value) => Date.parse(String(value));
  return (value) => (typeof value === 'string' ? value : JSON.stringify(value));
}
