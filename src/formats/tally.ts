import type { FreshetError } from '../error.ts';
import type { Receipt } from './batch.ts';
import { type Item, type Piece, sharesOf } from './piece.ts';
import { type Reject, rejectOf } from './rejects.ts';

const ERRORS_SHOWN = 10;

/** Gathers the pieces of one decode, and tells from them what became of each item. */
export class Tally {
  readonly outcomes: (Receipt | FreshetError)[] = [];
  /** Each piece with the ordinal of its first record. */
  readonly parts: { piece: Piece; base: number }[] = [];
  readonly rejects: (Reject & { micros: number; ordinal: number })[] = [];
  /** The scratch tables of which the decode holds a use. */
  readonly tables: string[] = [];
  span = 0;

  async add(piece: Piece, items: Item[]): Promise<void> {
    const part = { piece, base: this.span };
    const json = piece.rejected.length > 0 ? await piece.raw?.(piece.rejected.map(({ index }) => index)) : undefined;
    for (const { records, arrived, start, count, rejected } of sharesOf(piece, items)) {
      this.span += count;
      const micros = Math.round(arrived * 1000);
      const errors: Receipt['errors'] = [];
      for (const [i, { index, reason }] of rejected.entries()) {
        const reject = rejectOf(records, index - start, reason, json?.[i]);
        this.rejects.push({ ...reject, micros, ordinal: part.base + index });
        if (i < ERRORS_SHOWN) errors.push({ reason, origin: reject.origin });
      }
      this.outcomes.push({ accepted: count - rejected.length, rejected: rejected.length, errors });
    }
    this.parts.push(part);
  }
}
