import type { Batch } from '../formats/batch.ts';
import type { SourceHost } from './source.ts';

/** Keeps at most two deliveries in flight, and knows the last position that was stored. */
export class Outbox {
  readonly #host: SourceHost;
  readonly #onStored: () => void;
  #stored: unknown;
  #last: Promise<void> = Promise.resolve();
  #failure: { error: unknown } | undefined;

  constructor(host: SourceHost, onStored: () => void) {
    this.#onStored = onStored;
    this.#host = host;
    this.#stored = host.position;
  }

  get stored(): unknown {
    return this.#stored;
  }

  /** Resolves once every earlier batch is stored, so a source that takes turns with two buffers may fill the other. */
  async send(batch: Batch | undefined, position: unknown): Promise<void> {
    if (!this.#failure) {
      const earlier = this.#last;
      const delivery = this.#host.deliver(batch, position).then(
        () => {
          this.#stored = position;
          this.#onStored();
        },
        (error: unknown) => {
          this.#failure ??= { error };
        },
      );
      this.#last = earlier.then(() => delivery);
      await earlier;
    }
    if (this.#failure) await this.flush();
  }

  /** Waits until nothing is in flight. It throws the first failure, once: the source then goes on from `stored`. */
  async flush(): Promise<void> {
    await this.#last;
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure) throw failure.error;
  }

  /** Sends a batch and waits until it is stored. */
  async store(batch: Batch | undefined, position: unknown): Promise<void> {
    await this.send(batch, position);
    await this.flush();
  }
}
