/** A cell as a finite number. Long integers and decimals arrive as text. */
export function numberOf(value: unknown): number | null {
  const number = value == null ? Number.NaN : Number(value);
  return Number.isFinite(number) ? number : null;
}

/** The least and the greatest, or zeros if there are none. */
export function extent(values: Iterable<number | null>): [number, number] {
  let [least, greatest] = [Infinity, -Infinity];
  for (const value of values) {
    if (value === null) continue;
    if (value < least) least = value;
    if (value > greatest) greatest = value;
  }
  return least <= greatest ? [least, greatest] : [0, 0];
}

export function distinct(values: Iterable<number>): number[] {
  return [...new Set(values)].sort((a, b) => a - b);
}

/** From each value to the next. */
export function differences(values: number[]): number[] {
  return values.slice(1).map((value, index) => value - (values[index] as number));
}

export function median(values: number[]): number | undefined {
  return Float64Array.from(values).sort()[values.length >> 1];
}

/** The integers from `first` to `last`. */
export function sequence(first: number, last: number): number[] {
  return Array.from({ length: Math.max(0, last - first + 1) }, (_, index) => first + index);
}

/** The least of 1, 2 or 5 times a power of ten that is at least `size`. */
export function roundStep(size: number): number {
  const power = 10 ** Math.floor(Math.log10(size));
  return ([1, 2, 5].find((factor) => factor * power >= size * (1 - 1e-9)) ?? 10) * power;
}

/** Without the noise of binary fractions: 3 × 0.1 is 0.3. */
export function tidy(value: number): number {
  return Number(value.toPrecision(15));
}

/** The item whose `x` is nearest, of some that are sorted by it. */
export function nearest<Item extends { x: number }>(items: Item[], x: number): Item | undefined {
  let [low, high] = [0, items.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((items[middle] as Item).x < x) low = middle + 1;
    else high = middle;
  }
  const [before, after] = [items[low - 1], items[low]];
  return before && after && x - before.x < after.x - x ? before : after;
}

export function leastBy<Item>(items: Item[], cost: (item: Item) => number): Item | undefined {
  let [best, least]: [Item | undefined, number] = [undefined, Infinity];
  for (const item of items) {
    const price = cost(item);
    if (price < least) [best, least] = [item, price];
  }
  return best;
}
