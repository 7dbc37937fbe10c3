import type { Batch } from '../formats/batch.ts';
import { frame } from '../formats/frame.ts';
import type { Format } from '../formats/options.ts';
import type { RowSchema } from '../formats/schema.ts';

/** Below this size, held bytes are offered to the framer again with every chunk. */
const SMALL = 2 ** 20;

/** Cuts the chunks of one file into batches of whole records. */
export async function* batchesOf(
  chunks: AsyncIterable<Uint8Array>,
  file: { format: Format; schema: RowSchema; origin: string },
): AsyncGenerator<Batch> {
  let held: Uint8Array[] = [];
  let heldSize = 0;
  let refusedSize = 0;
  let framing: unknown;

  function* cut(atEnd: boolean): Generator<Batch> {
    let bytes: Uint8Array = Buffer.concat(held);
    while (bytes.length > 0) {
      const framed = frame(bytes, { ...file, framing, atEnd });
      framing = framed.framing;
      if (framed.batch) yield framed.batch;
      if (framed.consumed === 0) break;
      bytes = bytes.subarray(framed.consumed);
    }
    held = [bytes];
    heldSize = refusedSize = bytes.length;
  }

  for await (const chunk of chunks) {
    held.push(chunk);
    heldSize += chunk.length;
    // A file that can only be read whole is then copied a few times, not once for each chunk.
    if (refusedSize < SMALL || heldSize >= 2 * refusedSize) yield* cut(false);
  }
  yield* cut(true);
}
