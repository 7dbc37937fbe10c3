import { isUtf8 } from 'node:buffer';
import type { Batch } from './batch.ts';
import { unframe } from './frame.ts';
import { CR, countLines, LF, skipMark } from './framing/bytes.ts';
import { widthOf } from './framing/csv-header.ts';
import { CsvScanner } from './framing/csv-syntax.ts';
import type { Framing } from './framing/framing.ts';
import { lineScanner } from './framing/lines.ts';
import type { Format } from './options.ts';
import type { RowSchema } from './schema.ts';

/** Bytes that DuckDB cannot take inside a line travel as `ESCAPE` and their position in this list. */
const ESCAPE = '\x02';
const ESCAPED = ['\0', '\x01', '\n', '\r', ESCAPE];
/** Stands in for a record that is not UTF-8. */
export const UNDECODABLE = `${ESCAPE}?`;

export function unescaped(text: string): string {
  const restored = ESCAPED.reduce(
    (sql, byte, i) => `replace(${sql}, chr(2) || '${i}', chr(${byte.charCodeAt(0)}))`,
    text,
  );
  return `CASE WHEN contains(${text}, chr(2)) THEN ${restored} ELSE ${text} END`;
}

/** Exactly one record on each line, in UTF-8. */
export interface Lines {
  bytes: Buffer;
  escaped: boolean;
  longest: number;
}

/** The records of a batch. DuckDB's readers give neither a row's text nor its line, so both are found here. */
export class Records {
  readonly format: Format;
  readonly origin: string;
  readonly bytes: Buffer;
  readonly framing: Framing;
  readonly #schema: RowSchema;
  #bounds: Uint32Array | undefined;
  #lines: Lines | undefined;
  #counted = { offset: 0, lines: 0 };

  constructor(batch: Batch, schema: RowSchema) {
    this.format = batch.format;
    this.origin = batch.origin;
    this.#schema = schema;
    ({ bytes: this.bytes, framing: this.framing } = unframe(batch, schema));
  }

  get count(): number {
    return this.#index().length / 2;
  }

  at(index: number): Buffer {
    const bounds = this.#index();
    return this.bytes.subarray(bounds[2 * index], bounds[2 * index + 1]);
  }

  /** Ask in ascending order. */
  originOf(index: number): string {
    const { line, record, origins } = this.framing;
    if (record !== undefined) return `${this.origin}, record ${record + index}`;
    if (line === undefined) return origins?.[index] ?? this.origin;
    const offset = this.#index()[2 * index] as number;
    this.#counted = { offset, lines: this.#counted.lines + countLines(this.bytes, this.#counted.offset, offset) };
    return `${this.origin}:${line + this.#counted.lines}`;
  }

  get lines(): Lines {
    this.#lines ??= this.#toLines();
    return this.#lines;
  }

  /** The start and end of each record that holds something. */
  #index(): Uint32Array {
    if (this.#bounds) return this.#bounds;
    const { bytes } = this;
    const { csv } = this.framing;
    const scanner = csv ? new CsvScanner(bytes, csv.separator, widthOf(csv, this.#schema), true) : lineScanner(bytes);
    let bounds = new Uint32Array(16 + 2 * (bytes.length >>> 6));
    let size = 0;
    for (let next = 0; next < bytes.length;) {
      const start = skipMark(bytes, next);
      const end = scanner.end(start);
      next = end + 1;
      if (scanner.isEmpty(start, end)) continue;
      if (size === bounds.length) {
        const full = bounds;
        bounds = new Uint32Array(size * 2);
        bounds.set(full);
      }
      bounds[size++] = start;
      bounds[size++] = bytes[end - 1] === CR ? end - 1 : end;
    }
    this.#bounds = bounds.subarray(0, size);
    return this.#bounds;
  }

  #toLines(): Lines {
    const { bytes, count } = this;
    const bounds = this.#index();
    let size = 0;
    let longest = 0;
    for (let i = 0; i < bounds.length; i += 2) {
      const length = (bounds[i + 1] as number) - (bounds[i] as number);
      size += length + 1;
      longest = Math.max(longest, length);
    }
    const asTheyAre = bounds[0] === 0 && bounds.at(-1) === size - 1;
    const joined = asTheyAre ? bytes.subarray(0, size - 1) : join(bytes, bounds, size);
    const multiline = this.framing.csv && bytes.includes('"') && countLines(joined) >= count;
    const awkward = multiline || [0, 1, 2, CR].some((byte) => joined.includes(byte)) || !isUtf8(joined);
    if (!awkward) return { bytes: joined, escaped: false, longest };
    const pattern = new RegExp(`[${ESCAPED.join('')}]`, 'g');
    const escaped = Array.from({ length: count }, (_, index) => {
      const record = this.at(index);
      const text = isUtf8(record) && record.toString().replace(pattern, (byte) => ESCAPE + ESCAPED.indexOf(byte));
      return Buffer.from(`${text || UNDECODABLE}\n`);
    });
    return { bytes: Buffer.concat(escaped).subarray(0, -1), escaped: true, longest: longest * 2 };
  }
}

function join(bytes: Buffer, bounds: Uint32Array, size: number): Buffer {
  const joined = Buffer.from(bytes);
  let at = 0;
  for (let i = 0; i < bounds.length; i += 2) {
    const start = bounds[i] as number;
    const end = bounds[i + 1] as number;
    joined.copyWithin(at, start, end);
    at += end - start;
    joined[at++] = LF;
  }
  return joined.subarray(0, Math.max(0, size - 1));
}
