import type { FormatOptions } from '../options.ts';

export interface CsvDialect {
  separator: string;
  /** The header's cells. Without a header, cells fill the columns in their declared order. */
  names?: string[];
}

/** How to read a batch, as far as its own bytes do not say. Plain JSON. */
export interface Framing {
  /** The line of the file at which the bytes start. */
  line?: number;
  /** In place of `line` inside a JSON document: the number of the first record. */
  record?: number;
  /** In place of `line` for rejects that are read again: the whole origin of each record. */
  origins?: string[];
  /** No record of the file came before these. */
  first?: true;
  /** Where the JSON framer stands: between lines, between values of any shape, or inside a top-level array. */
  layout?: 'lines' | 'values' | 'array';
  csv?: CsvDialect;
  dateOrder?: FormatOptions['date_order'];
  decimalMark?: FormatOptions['decimal_mark'];
  /** The file's lines end in a bare carriage return. */
  carriageReturns?: true;
  /** The bytes are still in the input's own encoding. Otherwise they are UTF-8. */
  encoded?: true;
}

/** What a framer takes from UTF-8 text. */
export interface Cut {
  records: Buffer;
  /** How to read `records`. */
  framing: Framing;
  consumed: number;
  /** Where the framer stands after `consumed`. */
  next: Framing;
}

export interface CutLimits {
  atEnd: boolean;
  /** Take exactly this many records, or what is left at the end. */
  count: number | undefined;
}
