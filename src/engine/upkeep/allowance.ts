/** Rest taken beforehand counts up to this, so that a round of work with nothing to do ends at once. */
const creditMs = 250;

/** Keeps work that no one waits for to a share of real time. */
export class Allowance {
  readonly #share: number;
  readonly #longestRestMs: number;
  #restUntil = 0;

  /** The longest rest keeps one great piece of work, such as a first fill, from putting off all that follows. */
  constructor(share: number, longestRestMs: number) {
    this.#share = share;
    this.#longestRestMs = longestRestMs;
  }

  get open(): boolean {
    return performance.now() >= this.#restUntil;
  }

  charge(costMs: number): void {
    const now = performance.now();
    const owed = Math.max(this.#restUntil, now - creditMs) + costMs / this.#share;
    this.#restUntil = Math.min(owed, now + this.#longestRestMs);
  }

  async spend(work: () => Promise<void>): Promise<void> {
    const start = performance.now();
    await work().finally(() => this.charge(performance.now() - start));
  }
}
