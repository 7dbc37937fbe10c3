import { FreshetError } from '../../error.ts';
import type { Batch } from '../../formats/batch.ts';
import { frame } from '../../formats/frame.ts';
import type { Format } from '../../formats/options.ts';
import type { RowSchema } from '../../formats/schema.ts';
import { type Content, GzipContent } from './content.ts';
import { extend, type Fingerprint, seemsToHold } from './fingerprint.ts';

/** Chunks double from the first size to the last: the cores get work soon, and large batches cost least per row. */
const chunkBytes = { first: 12 << 20, last: 48 << 20 };
const largestBytes = 2 ** 31 - 1;

export interface Reading {
  content: Content;
  /** The size on disk. */
  size: number;
  from: Fingerprint;
  framing: unknown;
  format: Format;
  schema: RowSchema;
  origin: string;
  /** Whether what is left at the end, a whole document or an unfinished line, is all that there will be. */
  isFinal(rest: Uint8Array, whole: boolean): boolean;
}

export interface Chunk {
  batch: Batch | undefined;
  print: Fingerprint;
  framing: unknown;
  /** Nothing is left after it. */
  last: boolean;
}

/** Cuts files into batches. It takes turns with two buffers, so a batch lasts until the one after the next is taken. */
export class Chunker {
  #buffers: [Buffer, Buffer] = [Buffer.alloc(0), Buffer.alloc(0)];

  /** Ends early if the file is truncated meanwhile. */
  async *chunks(reading: Reading): AsyncGenerator<Chunk> {
    const { content, size, format, schema, origin } = reading;
    const compressed = content instanceof GzipContent;
    let { from: print, framing } = reading;
    let rest: Buffer = Buffer.alloc(0);
    for (let ended = false, step = chunkBytes.first; !ended; step = Math.min(2 * step, chunkBytes.last)) {
      // One byte more than is left shows the end without another read.
      const left = compressed ? size * 8 + rest.length * 8 + 1 : size - print.offset + 1;
      const buffer = this.#buffer(Math.min(left, Math.max(step, rest.length * 4)), rest);
      const length = rest.length + (await content.read(buffer.subarray(rest.length), print.offset + rest.length));
      ended = length < buffer.length;
      if (!compressed && !(await seemsToHold(content, print))) return;
      rest = buffer.subarray(0, length);
      if (framing === undefined) {
        const hole = holeLength(rest);
        print = extend(print, rest.subarray(0, hole));
        rest = rest.subarray(hole);
      }
      let lent = false;
      for (let atEnd = false; rest.length > 0;) {
        const framed = frame(rest, { format, schema, origin, framing, atEnd });
        if (framed.consumed === 0) {
          if (atEnd || !ended || !reading.isFinal(rest, 'whole' in framed && framed.whole === true)) break;
          atEnd = true;
          continue;
        }
        print = extend(print, rest.subarray(0, framed.consumed));
        rest = rest.subarray(framed.consumed);
        framing = framed.framing;
        if (!lent) this.#buffers.reverse();
        lent = true;
        yield { batch: framed.batch, print, framing, last: ended && rest.length === 0 };
      }
      if (ended && length === 0) yield { batch: undefined, print, framing, last: true };
    }
  }

  /** Gives memory back once nothing is in flight. */
  release(): void {
    if (this.#buffers.some(({ length }) => length > 1 << 20)) this.#buffers = [Buffer.alloc(0), Buffer.alloc(0)];
  }

  /** The buffer that is not lent out, starting with `rest`. */
  #buffer(wanted: number, rest: Buffer): Buffer {
    const length = Math.min(wanted, largestBytes);
    if (length <= rest.length) {
      throw new FreshetError('too_large', 'it has a document or a line of more than 2 GB', {
        hint: 'Split it into several files.',
      });
    }
    // Pages cost only once they are written, and a buffer that later chunks fit in need not be replaced.
    const room = length < chunkBytes.first ? length : Math.max(length, chunkBytes.last);
    if (this.#buffers[0].length < length) this.#buffers[0] = Buffer.allocUnsafeSlow(room);
    rest.copy(this.#buffers[0]);
    return this.#buffers[0].subarray(0, length);
  }
}

/** A writer that does not append keeps its offset when its file is truncated, and leaves zeros before its next line. */
function holeLength(bytes: Buffer): number {
  let length = 0;
  while (length < bytes.length && bytes[length] === 0) length += 1;
  return length < 4 ? 0 : length;
}
