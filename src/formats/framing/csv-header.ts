import { inputColumns, noColumnFound, positionOf } from '../names.ts';
import type { RowSchema } from '../schema.ts';
import { lineEnd, skipMark, skipSpace } from './bytes.ts';
import { CsvScanner, cellsOf } from './csv-syntax.ts';
import type { CsvDialect } from './framing.ts';

/** How far down a header may be. */
export const headerLines = 50;
export const usualSeparators = [',', ';', '\t', '|'];
const LONGEST_HEADER = 1 << 20;

/**
 * Takes as the header the early line, under any usual separator, that names the most declared columns; what stands
 * above it is a title. Undefined until a whole line with text has come.
 */
export function findHeader(
  bytes: Buffer,
  schema: RowSchema,
  origin: string,
  atEnd: boolean,
): { dialect: CsvDialect; end: number } | undefined {
  const { separator: given, header } = schema.options;
  const columns = inputColumns(schema);
  let best: { dialect: CsvDialect; end: number; score: number } | undefined;
  let firstLine: string | undefined;
  let start = skipMark(bytes, 0);
  for (let line = 0; line < headerLines && skipSpace(bytes, start) < bytes.length; line++) {
    for (const separator of given ? [given] : usualSeparators) {
      const end = new CsvScanner(bytes, separator, undefined, atEnd).end(start);
      if (end === bytes.length && !atEnd) break;
      const text = bytes.toString('utf8', start, Math.min(end, start + LONGEST_HEADER));
      if (text.trim() === '') break;
      firstLine ??= text.trim();
      const names = cellsOf(text, separator);
      const named = header === false ? 1 : columns.filter(({ name }) => positionOf(name, names) >= 0).length;
      const score = named * LONGEST_HEADER + names.length;
      if (named === 0 || (best && score <= best.score)) continue;
      best =
        header === false
          ? { dialect: { separator }, end: 0, score }
          : { dialect: { separator, names }, end: Math.min(end + 1, bytes.length), score };
    }
    if (best && (header === false || best.score >= columns.length * LONGEST_HEADER)) break;
    start = lineEnd(bytes, start) + 1;
  }
  if (best || firstLine === undefined) return best;
  const hint = 'Name the columns after the header. Set separator for an unusual one, or header = false if it has none.';
  throw noColumnFound(schema, origin, `it starts with ${firstLine}`, hint);
}

/** The number of cells that a record needs. Empty names at the end of a header come from trailing separators. */
export function widthOf(dialect: CsvDialect, schema: RowSchema): number {
  return namesOf(dialect, schema).findLastIndex((name) => name !== '') + 1;
}

export function namesOf(dialect: CsvDialect, schema: RowSchema): string[] {
  return dialect.names ?? inputColumns(schema).map(({ name }) => name);
}
