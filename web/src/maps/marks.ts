import type { RowId } from '../../../src/client/rows.ts';
import type { Field, MapPanel, Marks } from '../../../src/dashboards/model.ts';
import { mostColors } from '../charts/palette.ts';
import { isAmount } from '../format/values.ts';
import type { Row } from '../live/connection.ts';
import type { Delta } from '../live/feed.ts';
import { PackedRows } from '../live/packed.ts';
import { Categories } from './categories.ts';
import { Extremes } from './extremes.ts';
import { locate } from './locate.ts';
import { numberOf } from './plane.ts';
import { CHOSEN, COLOR, MISSING, SIZE, WORDS } from './record.ts';
import { colorDomainOf, type Domain, domainOf } from './scales.ts';

/** How many marks stand for all of them when the map is fitted, and when its colour scale is. */
const SAMPLE = 4000;

/**
 * A map's rows, packed for the graphics card. A change rewrites only its own records: they hold amounts and not
 * pixels or colours, so a new scale or theme leaves them alone. The last mark takes the slot of one that goes.
 */
export class MarkSet {
  readonly kind: Marks['kind'];
  readonly size: Field | undefined;
  /** Set if the colour stands for a category. */
  readonly categories: Categories | undefined;
  /** By slot. */
  readonly rows = new PackedRows();
  /** Two views of the same records. */
  ints = new Int32Array(256 * WORDS);
  floats = new Float32Array(this.ints.buffer);
  sizes: Domain | undefined;
  amounts: Domain | undefined;
  readonly colorExtremes = new Extremes(() => this.#amounts(COLOR, 1));
  readonly #sizeExtremes = new Extremes(() => this.#amounts(SIZE, 1));
  readonly #place = new Int32Array(SIZE);
  readonly #marks: Marks;
  readonly #color: Field | undefined;
  readonly #idOf: (row: Row) => RowId;
  readonly #slots = new Map<RowId, number>();
  readonly #unplaced = new Set<RowId>();
  #isChosen: (row: Row) => boolean = () => false;
  #dirty = { from: Number.POSITIVE_INFINITY, to: 0 };

  constructor({ marks, color }: Pick<MapPanel, 'marks' | 'color'>, idOf: (row: Row) => RowId) {
    this.kind = marks.kind;
    this.size = marks.kind === 'cells' ? undefined : marks.size;
    this.categories = color && !isAmount(color) ? new Categories() : undefined;
    this.#marks = marks;
    this.#color = color;
    this.#idOf = idOf;
  }

  get count(): number {
    return this.rows.length;
  }

  /** How many rows have no place on the globe. */
  get leftOut(): number {
    return this.#unplaced.size;
  }

  slotOf(row: Row): number | undefined {
    return this.#slots.get(this.#idOf(row));
  }

  apply({ reset, upsert, remove }: Delta): void {
    if (reset) {
      this.rows.clear();
      this.#slots.clear();
      this.#unplaced.clear();
      this.categories?.clear();
      this.#sizeExtremes.clear();
      this.colorExtremes.clear();
    }
    for (const row of remove) this.#remove(this.#idOf(row));
    this.#upsertAll(upsert);
    if (this.categories?.settle()) this.#rewrite(COLOR, (row) => this.#colorOf(row));
    if (this.size) this.sizes = domainOf(0, Math.max(0, this.#sizeExtremes.get()[1]), this.sizes);
    if (this.#color && !this.categories) {
      const sample = this.#amounts(COLOR, Math.ceil(this.count / SAMPLE));
      this.amounts = colorDomainOf(sample, this.colorExtremes.get(), this.amounts);
    }
  }

  choose(isChosen: (row: Row) => boolean): void {
    this.#isChosen = isChosen;
    this.#rewrite(CHOSEN, (row) => Number(isChosen(row)));
  }

  /** The slots that have changed since the last call. */
  takeDirty(): { from: number; to: number } {
    const { from, to } = this.#dirty;
    this.#dirty = { from: Number.POSITIVE_INFINITY, to: 0 };
    return { from, to: Math.min(to, this.count) };
  }

  /** The places of evenly spread marks, with both corners of a cell and both ends of a route. */
  sample(): [x: number, y: number][] {
    const places: [number, number][] = [];
    const step = Math.ceil(this.count / SAMPLE);
    for (let slot = 0; slot < this.count; slot += step) {
      const [x = 0, y = 0, farX = 0, farY = 0] = this.ints.subarray(slot * WORDS, slot * WORDS + SIZE);
      places.push([x, y]);
      if (this.kind !== 'points') places.push([farX, farY]);
    }
    return places;
  }

  #upsertAll(rows: Row[]): void {
    // In a loop of their own, the lookups wait for memory side by side.
    const slots = rows.map((row) => this.slotOf(row));
    const unplaced: RowId[] = [];
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index] as Row;
      if (locate(this.#marks, row, this.#place)) this.#write(row, slots[index] ?? this.#slotFor(row));
      else unplaced.push(this.#idOf(row));
    }
    // Last, since a removal moves another mark.
    for (const id of unplaced) {
      this.#remove(id);
      this.#unplaced.add(id);
    }
  }

  #slotFor(row: Row): number {
    const id = this.#idOf(row);
    const slot = this.#slots.get(id) ?? this.count;
    this.#slots.set(id, slot);
    this.#unplaced.delete(id);
    if (slot * WORDS === this.ints.length) this.#grow();
    return slot;
  }

  #write(row: Row, slot: number): void {
    const { ints, floats } = this;
    const at = slot * WORDS;
    const color = this.#colorOf(row);
    const known = slot < this.count;
    if (known) this.#weigh(slot, -1);
    // A colour of its own names the category, which saves a look at the old row.
    if (!known || color !== floats[at + COLOR] || color === mostColors) this.#tally(known ? slot : undefined, row);
    this.rows.set(slot, row);
    for (let word = 0; word < SIZE; word++) ints[at + word] = this.#place[word] as number;
    floats[at + SIZE] = amountOf(row, this.size);
    floats[at + COLOR] = color;
    floats[at + CHOSEN] = Number(this.#isChosen(row));
    this.#weigh(slot, 1);
    this.#touch(slot);
  }

  #remove(id: RowId): void {
    this.#unplaced.delete(id);
    const slot = this.#slots.get(id);
    if (slot === undefined) return;
    this.#slots.delete(id);
    this.#tally(slot, undefined);
    this.#weigh(slot, -1);
    const last = this.rows.pop();
    if (slot === this.count) return;
    this.rows.set(slot, last);
    this.#slots.set(this.#idOf(last), slot);
    this.ints.copyWithin(slot * WORDS, this.count * WORDS, (this.count + 1) * WORDS);
    this.#touch(slot);
  }

  #colorOf(row: Row): number {
    if (!this.#color) return 0;
    return this.categories ? this.categories.colorOf(row[this.#color.name]) : amountOf(row, this.#color);
  }

  #tally(slot: number | undefined, after: Row | undefined): void {
    const name = this.#color?.name;
    if (!this.categories || name === undefined) return;
    const before = slot === undefined ? undefined : this.rows.at(slot);
    if (before && after && before[name] === after[name]) return;
    if (before) this.categories.count(before[name], -1);
    if (after) this.categories.count(after[name], 1);
  }

  #rewrite(word: number, valueFor: (row: Row) => number): void {
    for (let slot = 0; slot < this.count; slot++) this.floats[slot * WORDS + word] = valueFor(this.rows.at(slot));
    this.#dirty = { from: 0, to: this.count };
  }

  #weigh(slot: number, change: 1 | -1): void {
    if (this.size) this.#sizeExtremes.count(this.floats[slot * WORDS + SIZE] as number, change);
    if (this.#color && !this.categories) this.colorExtremes.count(this.floats[slot * WORDS + COLOR] as number, change);
  }

  /** Of every `step`th mark, without NULLs. */
  #amounts(word: number, step: number): Float32Array {
    const { floats, count } = this;
    const amounts = new Float32Array(count && Math.ceil(count / step));
    let found = 0;
    for (let slot = 0; slot < count; slot += step) {
      const amount = floats[slot * WORDS + word] as number;
      if (amount > MISSING / 2) amounts[found++] = amount;
    }
    return amounts.subarray(0, found);
  }

  #touch(slot: number): void {
    this.#dirty.from = Math.min(this.#dirty.from, slot);
    this.#dirty.to = Math.max(this.#dirty.to, slot + 1);
  }

  #grow(): void {
    const ints = new Int32Array(this.ints.length * 2);
    ints.set(this.ints);
    this.ints = ints;
    this.floats = new Float32Array(ints.buffer);
  }
}

function amountOf(row: Row, field: Field | undefined): number {
  const amount = field ? numberOf(row[field.name]) : Number.NaN;
  return Math.abs(amount) < -MISSING / 2 ? amount : MISSING;
}
