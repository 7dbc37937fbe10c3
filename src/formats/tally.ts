import type { FreshetError } from '../error.ts';
import type { Receipt } from './batch.ts';
import { noColumnFound } from './names.ts';
import type { Item, Piece, Rejected } from './piece.ts';
import { NO_COLUMN } from './readers/reader.ts';
import { type Reject, rejectOf } from './rejects.ts';
import type { RowSchema } from './schema.ts';

const ERRORS_SHOWN = 10;

/** Gathers the pieces of one decode, and tells from them what became of each item. */
export class Tally {
  readonly outcomes: (Receipt | FreshetError)[] = [];
  /** Each piece with the ordinal of its first record, and the rows of its table that count. */
  readonly parts: { piece: Piece; base: number; where: string }[] = [];
  readonly rejects: (Reject & { micros: number; ordinal: number })[] = [];
  /** The scratch tables of which the decode holds a use. */
  readonly tables: string[] = [];
  span = 0;
  readonly #schema: RowSchema;

  constructor(schema: RowSchema) {
    this.#schema = schema;
  }

  async add(piece: Piece, items: Item[]): Promise<void> {
    const part = { piece, base: this.span, where: piece.where };
    const json = piece.rejected.length > 0 ? await piece.raw?.(piece.rejected.map(({ index }) => index)) : undefined;
    let next = 0;
    for (const [position, { records, arrived }] of items.entries()) {
      const start = this.span - part.base;
      const count = piece.counts[position] ?? 0;
      const from = next;
      while ((piece.rejected[next]?.index ?? Number.POSITIVE_INFINITY) < start + count) next++;
      const rejected = piece.rejected.slice(from, next);
      this.span += count;
      if (records.framing.first && rejected.length === count && isForeign(rejected)) {
        const hint = "Name the columns after the input's fields, or set records to where they are in the document.";
        const found = `it starts with ${records.at(0).toString('utf8', 0, 300)}`;
        this.outcomes.push(
          noColumnFound(this.#schema, records.origin, found, records.format === 'json' ? hint : undefined),
        );
        part.where += ` AND ${piece.index} NOT BETWEEN ${start} AND ${start + count - 1}`;
        continue;
      }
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

/** Whether records, all rejected, are about something else: no reason among them is about a column. */
function isForeign(rejected: Rejected[]): boolean {
  return (
    rejected.some(({ reason }) => reason === NO_COLUMN) && rejected.every(({ reason }) => reason.startsWith('it '))
  );
}
