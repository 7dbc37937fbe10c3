// Finds the separator and the header of CSV whose columns are not known yet.
import { skipMark } from '../formats/framing/bytes.ts';
import { headerLines, usualSeparators } from '../formats/framing/csv-header.ts';
import { CsvScanner, cellsOf } from '../formats/framing/csv-syntax.ts';
import type { FormatOptions } from '../formats/options.ts';

export interface CsvShape {
  separator: string;
  /** The header's cells, or made-up names if there is none. */
  names: string[];
  header: boolean;
  /** The share of the early lines that have as many cells. */
  regularity: number;
}

export function csvShapeOf(text: Buffer, given: FormatOptions): CsvShape {
  const tables = (given.separator ? [given.separator] : usualSeparators).map((separator) => {
    const lines = earlyLines(text, separator);
    const widths = lines.map(({ length }) => length).filter((width) => width > 1);
    const having = (width: number): number => widths.filter((other) => other === width).length;
    const [width = 1] = widths.toSorted((a, b) => having(b) - having(a) || b - a);
    return { separator, lines, width, regularity: having(width) / Math.max(1, lines.length) };
  });
  const [best] = tables.toSorted((a, b) => b.regularity - a.regularity || b.width - a.width);
  const { separator, lines, regularity, ...table } = best as (typeof tables)[number];
  const width = regularity < 0.3 ? 1 : table.width;
  // A title has few cells, or many empty ones. Rows may have a trailing separator that the header lacks.
  const start = lines.findIndex((cells) => cells.filter(Boolean).length >= Math.min(width, Math.max(2, width / 2)));
  const [first = [], ...rest] = lines.slice(Math.max(0, start));
  const header = given.header ?? !isData(first, rest);
  return { separator, header, regularity, names: header ? first : first.map((_, at) => `column_${at + 1}`) };
}

function earlyLines(text: Buffer, separator: string): string[][] {
  const scanner = new CsvScanner(text, separator, undefined, true);
  const lines: string[][] = [];
  for (let start = skipMark(text, 0); start < text.length && lines.length < headerLines;) {
    const end = scanner.end(start);
    if (!scanner.isEmpty(start, end)) lines.push(cellsOf(text.toString('utf8', start, end), separator));
    start = end + 1;
  }
  return lines;
}

/** It has figures wherever the lines below do. Years may well be names. */
function isData(first: string[], rest: string[][]): boolean {
  const isFigure = (cell = ''): boolean => /^[-+]?\d[-+\d.,:/ TZ]*(UTC)?$/.test(cell);
  const above = first.filter(
    (cell, at) => cell && rest.filter((cells) => isFigure(cells[at])).length > rest.length / 2,
  );
  return above.every(isFigure) && above.some((cell) => !/^(19|20)\d\d(\D\d\d?)?$/.test(cell));
}
