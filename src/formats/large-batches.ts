import { FreshetError } from '../error.ts';
import { confirmValues, examine } from './confirm-json.ts';
import { judge } from './judge.ts';
import { inputColumns } from './names.ts';
import { dialectOf, findRejected, type Item, isDataError, type Piece, storedColumns, type Workshop } from './piece.ts';
import { csvFileReader } from './readers/csv.ts';
import { jsonFileReader } from './readers/json-file.ts';
import { parquetReader } from './readers/parquet.ts';
import { extend, linesOfFile, type Reader } from './readers/reader.ts';
import { lineReader } from './readers/readers.ts';
import type { SmallBatches } from './small-batches.ts';

/** After a faster way has failed, this many batches go straight to the way that worked. */
const PATIENCE = 4;

/** Gives nothing, or throws a data error, when the batch needs a more careful way. */
type Way = () => Promise<Piece | undefined>;

/**
 * Decodes a large batch from a file, on all cores. Each format has several ways, the fastest first. All that succeed
 * give the same rows, and the last always does.
 */
export class LargeBatches {
  readonly #workshop: Workshop;
  readonly #small: SmallBatches;
  #lastWay = { format: '', index: 0, turns: 0 };

  constructor(workshop: Workshop, small: SmallBatches) {
    this.#workshop = workshop;
    this.#small = small;
  }

  async decode(item: Item): Promise<Piece> {
    const { format, origin } = item.records;
    const ways = format === 'parquet' ? await this.#parquetWays(item) : this.#textWays(item);
    const last = this.#lastWay;
    const start = last.format === format && last.turns++ < PATIENCE ? last.index : 0;
    for (let index = start; index < ways.length; index++) {
      const piece = await ways[index]?.().catch((error) => {
        if (index === ways.length - 1 || !isDataError(error)) throw error;
      });
      if (!piece) continue;
      if (index !== start || start === 0) this.#lastWay = { format, index, turns: 0 };
      return piece;
    }
    throw new FreshetError('failed', `${origin} was read as another number of records than it has`);
  }

  #textWays(item: Item): Way[] {
    const { scratch, schema, suite } = this.#workshop;
    const { records } = item;
    let written: { bytes: Buffer; path: string } | undefined;
    const file = async (bytes: Buffer): Promise<string> => {
      if (written?.bytes !== bytes) written = { bytes, path: await scratch.write(bytes) };
      return written.path;
    };
    const counted = async (piece: Piece): Promise<Piece | undefined> =>
      this.#keepIf(piece.counts[0] === records.count, piece);
    const byLines =
      (thorough: boolean): Way =>
      async () => {
        const { lines, framing } = records;
        const dialect = dialectOf(this.#workshop, records, thorough);
        const select = linesOfFile(await file(lines.bytes), lines);
        return counted(await this.#store(item, lineReader(select, lines.escaped, schema, dialect, framing), thorough));
      };
    // DuckDB's readers parse numbers fastest, but know nothing of the options.
    const { null_values, decimal_mark } = dialectOf(this.#workshop, records, false).options;
    const plainNumbers = (thorough: boolean): boolean =>
      !thorough && !suite.needsText && null_values === undefined && decimal_mark !== ',';
    const { csv } = records.framing;
    if (csv) {
      const byCells =
        (thorough: boolean): Way =>
        async () => {
          const reader = csvFileReader(
            await file(records.lines.bytes),
            records.lines,
            csv,
            schema,
            plainNumbers(thorough),
          );
          return reader && counted(await this.#store(item, reader, thorough));
        };
      return [byCells(false), byCells(true), byLines(true)];
    }
    if (records.format !== 'json' || suite.needsNames) return [byLines(false), byLines(true)];
    const byKeys =
      (thorough: boolean, marking = false): Way =>
      async () => {
        const dialect = { ...dialectOf(this.#workshop, records, thorough), marking };
        const path = await file(records.bytes);
        const reader = jsonFileReader(path, records.bytes, inputColumns(schema), dialect, plainNumbers(thorough));
        if (!reader) return undefined;
        const piece = await this.#store(item, reader, thorough, marking);
        const right =
          (await confirmValues(this.#workshop, piece, reader)) &&
          (await examine(this.#workshop, this.#small, item, piece));
        return this.#keepIf(right, piece);
      };
    return [byKeys(false), byKeys(false, true), byKeys(true), byLines(true)];
  }

  async #parquetWays(item: Item): Promise<Way[]> {
    const { connection, scratch, schema } = this.#workshop;
    const reader = await parquetReader(
      connection,
      await scratch.write(item.records.bytes),
      schema,
      item.records.origin,
    );
    const raw = async (indexes: number[]): Promise<string[]> =>
      (await connection.rows<{ raw: string }>(reader.raw(indexes))).map((row) => row.raw);
    return [false, true].map((thorough) => async () => ({ ...(await this.#store(item, reader, thorough)), raw }));
  }

  /** Rows are stored in the order of the file, so a row's id is its position. Numbering them would cost a third more. */
  async #store(item: Item, reader: Reader, thorough: boolean, marking = false): Promise<Piece> {
    const { connection, scratch, schema, suite } = this.#workshop;
    const arrived = `make_timestamptz(${Math.round(item.arrived * 1000)})`;
    const select = extend(reader.select, [`${arrived} AS _arrived`]);
    const dialect = { ...dialectOf(this.#workshop, item.records, thorough), marking };
    const judged = judge({ ...reader, select }, schema, suite, dialect);
    const { table, rows } = await scratch.create(`AS SELECT ${storedColumns(this.#workshop)} FROM (${judged})`);
    const piece = { table, index: 'rowid', where: 'true', arrived, counts: [rows] };
    return { ...piece, rejected: thorough || marking ? await findRejected(connection, piece) : [] };
  }

  async #keepIf(right: boolean, piece: Piece): Promise<Piece | undefined> {
    if (!right) await this.#workshop.scratch.release(piece.table);
    return right ? piece : undefined;
  }
}
