// Many rows as columns. As objects, each would be work for every garbage collection, which stops the page.
import type { RowId, RowStore } from '../../../src/client/rows.ts';
import type { Row } from './connection.ts';

/** Up to this many rows stay the objects that they came as. */
const mostObjects = 20_000;

class Cells {
  #numbers = new Float64Array(0);
  /** Where a value is no number. */
  #others: unknown[] | undefined;

  at(slot: number): unknown {
    const other = this.#others?.[slot];
    return other === undefined ? this.#numbers[slot] : other;
  }

  set(slot: number, value: unknown): void {
    if (typeof value !== 'number') {
      this.#others ??= [];
      while (this.#others.length < slot) this.#others.push(undefined);
      this.#others[slot] = value ?? null;
      return;
    }
    if (slot >= this.#numbers.length) {
      const grown = new Float64Array(2 * (slot + 1));
      grown.set(this.#numbers);
      this.#numbers = grown;
    }
    this.#numbers[slot] = value;
    if (this.#others?.[slot] !== undefined) this.#others[slot] = undefined;
  }
}

/** A list of rows that all have the same columns. */
export class PackedRows {
  length = 0;
  #objects: Row[] = [];
  #columns: { name: string; cells: Cells }[] | undefined;
  /** The row that was last asked for stays the same object until it changes. */
  #last: { slot: number; row: Row } | undefined;

  at(slot: number): Row {
    if (!this.#columns) return this.#objects[slot] as Row;
    if (this.#last?.slot !== slot)
      this.#last = { slot, row: Object.fromEntries(this.#columns.map(({ name, cells }) => [name, cells.at(slot)])) };
    return this.#last.row;
  }

  /** `slot` is at most `length`. */
  set(slot: number, row: Row): void {
    this.length = Math.max(this.length, slot + 1);
    if (this.#last?.slot === slot) this.#last = undefined;
    if (this.#columns) for (const { name, cells } of this.#columns) cells.set(slot, row[name]);
    else this.#objects[slot] = row;
    if (this.#objects.length <= mostObjects) return;
    this.#columns = Object.keys(row).map((name) => ({ name, cells: new Cells() }));
    for (const [place, held] of this.#objects.splice(0).entries()) this.set(place, held);
  }

  pop(): Row {
    const row = this.at(--this.length);
    this.#objects.pop();
    return row;
  }

  clear(): void {
    [this.length, this.#objects, this.#columns, this.#last] = [0, [], undefined, undefined];
  }
}

/** Rows by their id, in the order in which the ids came. */
export class PackedStore implements RowStore {
  readonly #rows = new PackedRows();
  readonly #slots = new Map<RowId, number>();
  #free: number[] = [];

  get size(): number {
    return this.#slots.size;
  }

  values(): Row[] {
    return Array.from(this.#slots.values(), (slot) => this.#rows.at(slot));
  }

  set(id: RowId, row: Row): void {
    let slot = this.#slots.get(id);
    if (slot === undefined) {
      slot = this.#free.pop() ?? this.#rows.length;
      this.#slots.set(id, slot);
    }
    this.#rows.set(slot, row);
  }

  delete(id: RowId): void {
    const slot = this.#slots.get(id);
    if (slot !== undefined) this.#free.push(slot);
    this.#slots.delete(id);
  }

  clear(): void {
    this.#rows.clear();
    this.#slots.clear();
    this.#free = [];
  }
}
