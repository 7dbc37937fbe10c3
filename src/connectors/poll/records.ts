import type { Batch } from '../../formats/batch.ts';
import { jsonLines } from '../../formats/frame.ts';

/** A reply, taken apart so that unchanged records can be left out. */
export interface Records {
  /** For each record, a text that changes when the record does. */
  identities: (string | Uint8Array)[];
  /** A batch of the records at these indexes. */
  batch(indexes: number[], origin: string): Batch;
}

export function jsonRecords(lines: string[], identities = lines): Records {
  return {
    identities,
    batch: (indexes, origin) => jsonLines(Buffer.from(indexes.map((index) => `${lines[index]}\n`).join('')), origin),
  };
}
