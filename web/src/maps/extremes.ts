import { MISSING } from './record.ts';

/** The least and greatest of amounts that come and go. All are read again only when no amount is left at an end. */
export class Extremes {
  readonly #all: () => Float32Array;
  #least = Number.POSITIVE_INFINITY;
  #most = Number.NEGATIVE_INFINITY;
  #atLeast = 0;
  #atMost = 0;

  constructor(all: () => Float32Array) {
    this.#all = all;
  }

  /** With no amounts, the least is above the greatest. */
  get(): [least: number, most: number] {
    if (this.#least <= this.#most && (this.#atLeast === 0 || this.#atMost === 0)) {
      this.clear();
      const all = this.#all();
      for (let at = 0; at < all.length; at++) this.count(all[at] as number, 1);
    }
    return [this.#least, this.#most];
  }

  count(amount: number, change: 1 | -1): void {
    if (amount < MISSING / 2) return;
    if (amount < this.#least) {
      this.#least = amount;
      this.#atLeast = 0;
    }
    if (amount > this.#most) {
      this.#most = amount;
      this.#atMost = 0;
    }
    if (amount === this.#least) this.#atLeast += change;
    if (amount === this.#most) this.#atMost += change;
  }

  clear(): void {
    this.#least = Number.POSITIVE_INFINITY;
    this.#most = Number.NEGATIVE_INFINITY;
  }
}
