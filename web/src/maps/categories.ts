import { mostColors } from '../charts/palette.ts';
import { exactText } from '../format/values.ts';

export interface Category {
  /** A column's value; `undefined` stands for all those that got no colour. */
  value: unknown;
  /** Which colour. `mostColors` is the grey of the rest. */
  color: number;
  count: number;
}

/** Gives the commonest values a colour each, which they keep for as long as they are on the map. */
export class Categories {
  readonly #counts = new Map<string | null, number>();
  readonly #colors = new Map<string | null, number>();

  count(value: unknown, change: 1 | -1): void {
    const name = nameOf(value);
    const count = (this.#counts.get(name) ?? 0) + change;
    if (count > 0) this.#counts.set(name, count);
    else this.#counts.delete(name);
  }

  clear(): void {
    this.#counts.clear();
  }

  colorOf(value: unknown): number {
    return this.#colors.get(nameOf(value)) ?? mostColors;
  }

  /** Hands out the colours that are free. True if a value got one. */
  settle(): boolean {
    for (const name of this.#colors.keys()) if (!this.#counts.has(name)) this.#colors.delete(name);
    if (this.#colors.size === Math.min(mostColors, this.#counts.size)) return false;
    const taken = new Set(this.#colors.values());
    const free = Array.from({ length: mostColors }, (_, color) => color).filter((color) => !taken.has(color));
    const newcomers = [...this.#counts]
      .filter(([name]) => !this.#colors.has(name))
      .sort(([, one], [, other]) => other - one)
      .slice(0, free.length)
      .map(([name]) => name)
      // By name, so that a reload gives the same colours.
      .sort();
    for (const [index, name] of newcomers.entries()) this.#colors.set(name, free[index] as number);
    return true;
  }

  /** Those with a colour, then the rest of `total` marks as one. */
  list(total: number): Category[] {
    const named = [...this.#colors]
      .map(([value, color]): Category => ({ value, color, count: this.#counts.get(value) ?? 0 }))
      .sort((one, other) => one.color - other.color);
    const rest = named.reduce((left, { count }) => left - count, total);
    return rest > 0 ? [...named, { value: undefined, color: mostColors, count: rest }] : named;
  }
}

function nameOf(value: unknown): string | null {
  return value == null ? null : exactText(value);
}
