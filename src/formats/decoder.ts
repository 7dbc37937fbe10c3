import { FreshetError, messageOf } from '../error.ts';
import type { Connection } from '../sql/database.ts';
import { identifier } from '../sql/quote.ts';
import type { Batch, Receipt } from './batch.ts';
import { compileSuite, judgesBatches } from './expectations/suite.ts';
import { LargeBatches } from './large-batches.ts';
import { type Item, isDataError, type Piece, storedName, type Workshop } from './piece.ts';
import { requireSomeField } from './readers/readers.ts';
import { Records } from './records.ts';
import { RejectTables } from './rejects.ts';
import type { RowSchema } from './schema.ts';
import { Scratch } from './scratch.ts';
import { readingKey, SmallBatches } from './small-batches.ts';
import { Tally } from './tally.ts';
import { judgeBatch, judgeEmpty, requireSomeColumn } from './verdicts.ts';

/** The SELECTs are valid on any connection of the instance until `release`. */
export interface Decoded {
  /** The accepted rows: the declared columns, `_ordinal` and `_arrived`. */
  rows: string;
  /** `reason, raw, origin, arrived, _ordinal, reading`, if there are any. */
  rejects: string | undefined;
  /** Some columns of the rejected records and `_ordinal`; NULL where they could not be read. */
  rejectedColumns(names: string[]): string | undefined;
  /** Every `_ordinal` is below it. */
  span: number;
  /** For each item, in order. An item with an error gives neither rows nor rejects. */
  outcomes: (Receipt | FreshetError)[];
  release(): Promise<void>;
}

/** Up to this size, text is passed as a parameter. Beyond it, reading a file on all cores repays its planning. */
const SMALL_BYTES = 1 << 20;

/** Turns batches into rows and rejects. The same batch always gives the same ones. It needs its connection to itself. */
export class Decoder {
  readonly #workshop: Workshop;
  readonly #small: SmallBatches;
  readonly #large: LargeBatches;
  readonly #rejects: RejectTables;
  readonly #judged: boolean;
  readonly #smallBytes: number;
  #queue: Promise<unknown> | undefined;

  constructor(connection: Connection, schema: RowSchema, scratchDirectory: string, smallBytes = SMALL_BYTES) {
    const scratch = new Scratch(connection, scratchDirectory);
    const suite = compileSuite(schema);
    if (suite.refusals[0]) throw new FreshetError('invalid', suite.refusals[0]);
    this.#workshop = { connection, schema, scratch, suite, utc: false };
    this.#small = new SmallBatches(this.#workshop);
    this.#large = new LargeBatches(this.#workshop, this.#small);
    this.#rejects = new RejectTables(this.#workshop);
    this.#judged = judgesBatches(schema);
    this.#smallBytes = smallBytes;
  }

  /** With `singly`, each record stands by itself, whatever is expected of a batch. */
  decode(items: { batch: Batch; arrived: number }[], { singly = false } = {}): Promise<Decoded> {
    return this.#inTurn(async () => {
      const tally = new Tally();
      try {
        await this.#decodeAll(items, tally, this.#judged && !singly);
        return await this.#finish(tally);
      } catch (error) {
        for (const table of tally.tables) await this.#workshop.scratch.release(table).catch(() => undefined);
        throw error;
      }
    });
  }

  /** Removes the copy of the last large batch, which is kept so that the next can overwrite it. */
  rest(): Promise<void> {
    return this.#inTurn(() => this.#workshop.scratch.removeFile());
  }

  /** Await it before closing the connection. */
  close(): Promise<void> {
    return this.#inTurn(() => this.#workshop.scratch.close());
  }

  async #decodeAll(items: { batch: Batch; arrived: number }[], tally: Tally, judged: boolean): Promise<void> {
    let group: Item[] = [];
    let groupKey = '';
    let groupBytes = 0;
    for (const { batch, arrived } of items) {
      const records = this.#open(batch);
      const small = records instanceof Records && !this.#isLarge(records) && records.count > 0 && !judged;
      const key = small ? readingKey(records) : '';
      if (key !== groupKey || key === '' || groupBytes > this.#smallBytes) {
        await this.#decodeGroup(group, tally, judged);
        [group, groupKey, groupBytes] = [[], key, 0];
      }
      if (records instanceof Records) group.push({ records, arrived });
      else tally.outcomes.push(records);
      groupBytes += batch.bytes.length;
    }
    await this.#decodeGroup(group, tally, judged);
  }

  #open(batch: Batch): Records | FreshetError {
    try {
      requireSomeField(batch.format, this.#workshop.schema, batch.origin);
      return new Records(batch, this.#workshop.schema);
    } catch (error) {
      if (error instanceof FreshetError) return error;
      throw error;
    }
  }

  #isLarge({ format, bytes }: Records): boolean {
    return format === 'parquet' || bytes.length > this.#smallBytes;
  }

  async #decodeGroup([first, ...others]: Item[], tally: Tally, judged: boolean): Promise<void> {
    if (!first) return;
    const { records } = first;
    let piece: Piece | undefined;
    try {
      if (this.#isLarge(records)) piece = await this.#large.decode(first);
      else if (records.count > 0) piece = await this.#small.decode([first, ...others]);
      if (piece) tally.tables.push(piece.table);
      if (piece) requireSomeColumn(this.#workshop, piece, [first, ...others]);
      if (!piece?.counts[0]) judgeEmpty(this.#workshop, records.origin);
      else if (judged) piece.rejected = await judgeBatch(this.#workshop, piece);
    } catch (cause) {
      if (!(cause instanceof FreshetError ? cause.fault === 'invalid' : isDataError(cause))) throw cause;
      if (others.length > 0) for (const item of [first, ...others]) await this.#decodeGroup([item], tally, judged);
      else if (cause instanceof FreshetError) tally.outcomes.push(cause);
      else tally.outcomes.push(new FreshetError('invalid', `${records.origin}: ${messageOf(cause)}`, { cause }));
      return;
    }
    if (piece) await tally.add(piece, [first, ...others]);
    else tally.outcomes.push({ accepted: 0, rejected: 0, errors: [] });
  }

  async #finish({ outcomes, parts, rejects, span, tables }: Tally): Promise<Decoded> {
    const { schema, scratch } = this.#workshop;
    const stored = rejects.length > 0 ? await this.#rejects.store(rejects) : undefined;
    if (stored) tables.push(stored.table);
    const columns = (names: string[]): string =>
      names.map((name) => `${storedName(name)} AS ${identifier(name)}`).join(', ');
    const declared = columns(schema.columns.map(({ name }) => name));
    const rows = parts.map(({ piece: { table, index, where, arrived, rejected }, base }) => {
      const accepted = rejected.length > 0 ? ' AND __reason IS NULL' : '';
      return `SELECT ${declared}, ${index} + ${base} AS _ordinal, ${arrived} AS _arrived FROM ${table} WHERE ${where}${accepted}`;
    });
    const nulls = schema.columns.map(({ name, type }) => `NULL::${type} AS ${identifier(name)}`).join(', ');
    const none = `SELECT ${nulls}, 0::BIGINT AS _ordinal, NULL::TIMESTAMPTZ AS _arrived WHERE false`;
    return {
      rows: rows.join(' UNION ALL ') || none,
      rejects: stored?.select,
      rejectedColumns: (names) =>
        stored &&
        parts
          .map(
            ({ piece, base }) =>
              `SELECT ${columns(names)}, ${piece.index} + ${base} AS _ordinal FROM ${piece.table} WHERE ${piece.where} AND __reason IS NOT NULL`,
          )
          .join(' UNION ALL '),
      span,
      outcomes,
      release: () =>
        this.#inTurn(async () => {
          for (const table of tables.splice(0)) await scratch.release(table);
        }),
    };
  }

  /** A connection runs one statement at a time, and an earlier result may be released during a decode. */
  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    this.#queue ??= this.#readSettings();
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => undefined);
    return result;
  }

  async #readSettings(): Promise<void> {
    const { zone, ordered } = await this.#workshop.connection.row<{ zone: string; ordered: boolean }>(
      "SELECT current_setting('TimeZone') AS zone, current_setting('preserve_insertion_order') AS ordered",
    );
    if (!ordered) throw new FreshetError('failed', 'decoding needs the setting preserve_insertion_order');
    this.#workshop.utc = zone === 'UTC';
  }
}
