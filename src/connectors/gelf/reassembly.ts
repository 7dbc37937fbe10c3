const headerBytes = 12;
const mostChunks = 128;
/** The specification gives a message's chunks this long to arrive. */
const patienceMs = 5000;
const mostBytes = 64 << 20;
/** What a message costs to keep, beyond its chunks. */
const overheadBytes = 1024;

interface Unfinished {
  began: number;
  chunks: (Buffer | undefined)[];
  missing: number;
  bytes: number;
}

export function isChunk(datagram: Buffer): boolean {
  return datagram[0] === 0x1e && datagram[1] === 0x0f;
}

/** Puts chunked messages together. A chunk is two magic bytes, an id of eight, its number, their count, and data. */
export class Reassembly {
  readonly #messages = new Map<string, Unfinished>();
  readonly #lose: () => void;
  #bytes = 0;

  constructor(lose: () => void) {
    this.#lose = lose;
  }

  /** Returns the message that the chunk completes. Ids are unique only for one sender. */
  add(chunk: Buffer, sender: string, now: number): Buffer | undefined {
    const [number = 0, count = 0] = chunk.subarray(10, headerBytes);
    if (number >= count || count > mostChunks) {
      this.#lose();
      return undefined;
    }
    this.expire(now);
    const key = `${sender} ${chunk.toString('hex', 2, 10)} ${count}`;
    const message = this.#messages.get(key) ?? { began: now, chunks: new Array(count), missing: count, bytes: 0 };
    if (message.chunks[number]) return undefined;
    message.chunks[number] = chunk.subarray(headerBytes);
    message.missing -= 1;
    message.bytes += chunk.length + overheadBytes;
    this.#bytes += chunk.length + overheadBytes;
    this.#messages.set(key, message);
    if (message.missing > 0) return undefined;
    this.#forget(key, message);
    return Buffer.concat(message.chunks);
  }

  /** Gives up on the messages that are too old, and on the oldest when too many wait. */
  expire(now: number): void {
    for (const [key, message] of this.#messages) {
      if (now - message.began <= patienceMs && this.#bytes <= mostBytes) return;
      this.#forget(key, message);
      this.#lose();
    }
  }

  #forget(key: string, message: Unfinished): void {
    this.#messages.delete(key);
    this.#bytes -= message.bytes;
  }
}
