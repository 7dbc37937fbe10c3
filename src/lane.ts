/** Starts tasks in the order in which they come, and runs `width` of them at a time. */
export class Lane {
  readonly #waiting: (() => void)[] = [];
  #free: number;

  constructor(width = 1) {
    this.#free = width;
  }

  async run<T>(task: () => Promise<T>): Promise<T> {
    await new Promise<void>((start) => (this.#free-- > 0 ? start() : this.#waiting.push(start)));
    try {
      return await task();
    } finally {
      this.#free += 1;
      this.#waiting.shift()?.();
    }
  }
}
