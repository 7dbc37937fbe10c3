/** Rows that a step has stored, and when they came. */
export interface Stored {
  input: string;
  arrived: number;
}

/** Tells those who follow relations that something may have changed: a step, an edit or the time. */
export class Pulse {
  readonly #listeners = new Set<(arrivals: Stored[]) => void>();

  listen(listener: (arrivals: Stored[]) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  beat(arrivals: Stored[] = []): void {
    for (const listener of [...this.#listeners]) listener(arrivals);
  }
}
