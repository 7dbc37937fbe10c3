// The grammar of CSV. A quote is special only at the start of a cell, and spaces around a cell are not part of it.
import { CR, isSpace, LF, lineEnd, QUOTE, SPACE } from './bytes.ts';

/** A quote that is still open after this many bytes was a stray one. */
const LONGEST_QUOTED = 16 << 20;

/** Finds where records end. Ask in ascending order. */
export class CsvScanner {
  readonly #bytes: Buffer;
  readonly #separator: number;
  readonly #width: number | undefined;
  readonly #atEnd: boolean;
  #nextQuote = -1;

  constructor(bytes: Buffer, separator: string, width: number | undefined, atEnd: boolean) {
    this.#bytes = bytes;
    this.#separator = separator.charCodeAt(0);
    this.#width = width;
    this.#atEnd = atEnd;
  }

  /**
   * The line feed that ends the record, or the end of the bytes. Lines join only into a well-formed record of the
   * header's width, so a stray quote costs one line.
   */
  end(start: number): number {
    const bytes = this.#bytes;
    const firstEnd = lineEnd(bytes, start);
    if (this.#nextQuote < start) {
      const found = bytes.indexOf(QUOTE, start);
      this.#nextQuote = found < 0 ? bytes.length : found;
    }
    if (this.#nextQuote >= firstEnd) return firstEnd;
    const stop = Math.min(bytes.length, start + LONGEST_QUOTED);
    const unfinished = this.#atEnd || stop < bytes.length ? firstEnd : bytes.length;
    for (let at = start, cells = 1; ; cells++, at++) {
      while (bytes[at] === SPACE && this.#separator !== SPACE) at++;
      if (bytes[at] === QUOTE) {
        if (cells > (this.#width ?? cells)) return firstEnd;
        at = closingQuote(bytes, at, stop) + 1;
        if (at > stop) return unfinished;
        while ((bytes[at] === SPACE && this.#separator !== SPACE) || bytes[at] === CR) at++;
      } else {
        while (at < bytes.length && bytes[at] !== this.#separator && bytes[at] !== LF) at++;
      }
      if (at === bytes.length && !this.#atEnd) return at;
      if (at === bytes.length || bytes[at] === LF) return cells >= (this.#width ?? 0) ? at : firstEnd;
      if (bytes[at] !== this.#separator) return firstEnd;
    }
  }

  /** Whether a record has no value in any cell. */
  isEmpty(start: number, end: number): boolean {
    const bytes = this.#bytes;
    for (let at = start; at < end; at++) {
      if (bytes[at] === QUOTE && bytes[at + 1] === QUOTE && bytes[at + 2] !== QUOTE) at++;
      else if (bytes[at] !== this.#separator && !isSpace(bytes[at])) return false;
    }
    return true;
  }
}

function closingQuote(bytes: Buffer, opening: number, stop: number): number {
  for (let at = opening + 1; at < stop; at++) {
    if (bytes[at] === QUOTE && bytes[++at] !== QUOTE) return at - 1;
  }
  return stop;
}

/** A pattern, for JavaScript and DuckDB alike, that captures one cell and takes the separator after it. */
export function cellPattern(separator: string): string {
  const mark = `\\x${separator.charCodeAt(0).toString(16).padStart(2, '0')}`;
  const padding = separator === ' ' ? '' : ' *';
  return `${padding}("(?:[^"]|"")*"|[^ "${mark}][^${mark}]*|)${padding}${mark}`;
}

/** The cells of one record, as far as they are well-formed. For headers and samples only. */
export function cellsOf(record: string, separator: string): string[] {
  const matches = `${record.replace(/\r$/, '')}${separator}`.matchAll(new RegExp(cellPattern(separator), 'gy'));
  return Array.from(matches, ([, cell = '']) =>
    (cell.startsWith('"') ? cell.slice(1, -1).replaceAll('""', '"') : cell).trim(),
  );
}
