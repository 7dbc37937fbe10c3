import type { Listener, LiveEvent } from '../../api.ts';

/** A subscriber that is this far behind gets a new snapshot instead. */
const maxQueuedBytes = 4 << 20;

/** Hands events to one listener, one at a time, so that a slow one holds up no other. */
export class Subscriber {
  needsSnapshot = true;
  readonly #listener: Listener;
  readonly #ready: () => void;
  #queue: LiveEvent[] = [];
  #queuedBytes = 0;
  #busy = false;

  /** `ready` is called when it can take the snapshot that it needs. */
  constructor(listener: Listener, ready: () => void) {
    this.#listener = listener;
    this.#ready = ready;
  }

  get awaitsSnapshot(): boolean {
    return this.needsSnapshot && !this.#busy;
  }

  send(event: LiveEvent): void {
    if (event.event !== 'change' || this.#queuedBytes > maxQueuedBytes) this.discardQueued();
    if (event.event === 'snapshot') this.needsSnapshot = false;
    if (event.event === 'change' && this.needsSnapshot) return;
    this.#queue.push(event);
    if (this.#busy) this.#queuedBytes += event.json.length;
    else void this.#drain();
  }

  discardQueued(): void {
    [this.#queue, this.#queuedBytes, this.needsSnapshot] = [[], 0, true];
  }

  async #drain(): Promise<void> {
    this.#busy = true;
    for (let event = this.#queue.shift(); event; event = this.#queue.shift()) {
      this.#queuedBytes = Math.max(0, this.#queuedBytes - event.json.length);
      try {
        const pending = this.#listener(event);
        if (pending) await pending;
      } catch {
        // A listener's fault is its own, and must not stop the others' events.
      }
    }
    this.#busy = false;
    if (this.needsSnapshot) this.#ready();
  }
}
