import { Wakeup } from '../wakeup.ts';

/** Graylog's limit for one message, once inflated. */
export const largestMessage = 8 << 20;
const pauseBytes = 16 << 20;
const dropBytes = 64 << 20;

/** Messages that wait to be stored, each ended by a zero byte. */
export class Inbox {
  readonly wakeup = new Wakeup();
  lost = 0;
  #parts: Buffer[] = [];
  #bytes = 0;
  readonly #paused = new Set<{ resume(): void }>();

  /** A sender that can wait is paused when the inbox fills. What comes from the others is lost once it is full. */
  add(parts: Buffer[], sender?: { pause(): void; resume(): void }): void {
    if (!sender && this.#bytes >= dropBytes) {
      this.lose();
      return;
    }
    for (const part of parts) {
      this.#parts.push(part);
      this.#bytes += part.length;
    }
    if (sender && this.#bytes >= pauseBytes) {
      sender.pause();
      this.#paused.add(sender);
    }
    this.wakeup.wake();
  }

  lose(messages = 1): void {
    this.lost += messages;
    this.wakeup.wake();
  }

  take(): Buffer {
    const taken = Buffer.concat(this.#parts, this.#bytes);
    this.#parts = [];
    this.#bytes = 0;
    for (const sender of this.#paused) sender.resume();
    this.#paused.clear();
    return taken;
  }
}

export const terminator: Buffer = Buffer.alloc(1);

/** What the source needs of a listening socket. */
export interface Listener {
  /** Counts what has been lost since the last call. It is called about once a second. */
  sweep?(): Promise<void>;
  close(): Promise<void>;
}
