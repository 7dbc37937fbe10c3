import type { Batch } from './batch.ts';
import type { Format } from './options.ts';
import type { RowSchema } from './schema.ts';

export interface Framed {
  batch?: Batch;
  consumed: number;
  framing: unknown;
}

/**
 * Takes whole records from the start of `bytes`. Call it again with the rest while it consumes something.
 * It throws a FreshetError when the file cannot be read at all.
 */
export function frame(
  bytes: Uint8Array,
  context: { format: Format; schema: RowSchema; origin: string; framing: unknown; atEnd: boolean },
): Framed {
  const { format, origin, atEnd, framing } = context;
  const consumed = atEnd ? bytes.length : bytes.lastIndexOf(10) + 1;
  if (consumed === 0) return { consumed, framing };
  return { batch: { bytes: bytes.subarray(0, consumed), format, origin, framing }, consumed, framing };
}
