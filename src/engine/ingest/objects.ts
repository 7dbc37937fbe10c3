import { lineOf } from '../../client/lines.ts';
import type { Batch } from '../../formats/batch.ts';
import { jsonLines } from '../../formats/frame.ts';

/** JavaScript objects as a batch of JSON lines. */
export function batchOf(rows: readonly object[], origin: string): Batch {
  return jsonLines(Buffer.from(rows.map(lineOf).join('')), origin);
}
