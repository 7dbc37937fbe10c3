import type { Batch } from '../../formats/batch.ts';
import { jsonLines } from '../../formats/frame.ts';

/** JavaScript objects as a batch of JSON lines. */
export function batchOf(rows: readonly object[], origin: string): Batch {
  const exact = (_key: string, value: unknown): unknown =>
    typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value)) ? String(value) : value;
  return jsonLines(Buffer.from(rows.map((row) => `${JSON.stringify(row, exact)}\n`).join('')), origin);
}
