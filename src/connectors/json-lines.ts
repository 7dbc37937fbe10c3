import type { Batch } from '../formats/batch.ts';

export function jsonLines(bytes: Uint8Array, origin: string): Batch {
  return { bytes, format: 'json', origin };
}
