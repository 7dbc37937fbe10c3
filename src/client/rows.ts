import { isNumeric, isTemporal } from '../sql/types.ts';
import type { Change, Column, Row, Snapshot } from './messages.ts';

export type RowId = string | number;

/** The part of a `Map` that holds rows. */
export interface RowStore {
  readonly size: number;
  values(): Iterable<Row>;
  set(id: RowId, row: Row): void;
  delete(id: RowId): void;
  clear(): void;
}

/** The rows of a subscription. No work is done on all of them unless `rows` is called. */
export class RowSet {
  columns: Column[] = [];
  key: string[] = [];
  readonly #rows: RowStore;
  #order: string[] = [];
  #sorted: Row[] | undefined;

  constructor(store: RowStore = new Map()) {
    this.#rows = store;
  }

  get size(): number {
    return this.#rows.size;
  }

  unsorted(): Row[] {
    return [...this.#rows.values()];
  }

  /** In the order asked for, or else in that of their arrival. The array is the same until the rows change. */
  rows(): Row[] {
    // Ties go by key, so that equal rows do not trade places.
    this.#sorted ??= sortRows(
      this.unsorted(),
      this.columns,
      this.#order.length > 0 ? [...this.#order, ...this.key] : [],
    );
    return this.#sorted;
  }

  reset({ columns, key, rows }: Snapshot, order: string[] = []): void {
    [this.columns, this.key, this.#order] = [columns, key, order];
    this.#rows.clear();
    this.apply({ upsert: rows, remove: [] });
  }

  apply({ upsert, remove }: Change): void {
    for (const row of remove) this.#rows.delete(rowId(row, this.key));
    // The map keeps the order of arrival, and a message is in the order that was asked for.
    for (const row of this.#order.includes('-_id') ? upsert.toReversed() : upsert)
      this.#rows.set(rowId(row, this.key), row);
    this.#sorted = undefined;
  }
}

export function rowId(row: Row, key: string[]): RowId {
  const only = key.length === 1 ? row[key[0] as string] : undefined;
  if (typeof only === 'number') return only;
  // The mark keeps a text apart from the JSON of any other value.
  return typeof only === 'string' ? `'${only}` : JSON.stringify(key.map((name) => row[name]));
}

/** Sorts as DuckDB does, with NULLs last. `_id` is a row's place in `rows`, since a hidden id says nothing of order. */
export function sortRows(rows: Row[], columns: Column[], order: string[]): Row[] {
  if (order.length === 0 || order[0] === '_id') return rows;
  if (order[0] === '-_id') return rows.toReversed();
  const terms = order.map((term) => {
    const name = term.replace(/^-/, '');
    const rank = ranking(columns.find((column) => column.name === name)?.type ?? '');
    const ranks = rows.map((row, place) => (name === '_id' ? place : row[name] == null ? null : rank(row[name])));
    return { sign: term === name ? 1 : -1, ranks };
  });
  const places = rows.map((_, place) => place);
  places.sort((left, right) => {
    for (const { sign, ranks } of terms) {
      const a = ranks[left];
      const b = ranks[right];
      if (a === b) continue;
      if (a == null) return 1;
      if (b == null) return -1;
      return a < b ? -sign : sign;
    }
    return 0;
  });
  return places.map((place) => rows[place] as Row);
}

function ranking(type: string): (value: unknown) => number | string {
  // Long integers and decimals arrive as text.
  if (isNumeric(type)) return Number;
  if (isTemporal(type)) return (value) => Date.parse(String(value));
  return (value) => (typeof value === 'string' ? value : JSON.stringify(value));
}
