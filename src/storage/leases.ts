/** Puts off the removal of files and tables until those who may still read them are done. */
export class Leases {
  readonly #open = new Set<Promise<void>>();

  async during<T>(work: () => Promise<T>): Promise<T> {
    const release = this.take();
    try {
      return await work();
    } finally {
      release();
    }
  }

  take(): () => void {
    const { promise: lease, resolve: end } = Promise.withResolvers<void>();
    this.#open.add(lease);
    return () => {
      this.#open.delete(lease);
      end();
    };
  }

  get idle(): boolean {
    return this.#open.size === 0;
  }

  /** Resolves once the leases that are open now have ended. */
  async ended(): Promise<void> {
    await Promise.all(this.#open);
  }
}
