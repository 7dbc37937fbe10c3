import { kindOf } from '../convert/kinds.ts';
import { inputColumns, positionOf } from '../names.ts';
import type { RowSchema } from '../schema.ts';
import { countLines, QUOTE } from './bytes.ts';
import { Survey } from './conventions.ts';
import { findHeader, namesOf, widthOf } from './csv-header.ts';
import { CsvScanner, cellsOf } from './csv-syntax.ts';
import type { CsvDialect, Cut, CutLimits, Framing } from './framing.ts';
import { afterRecords, afterWholeLines, cutAt } from './lines.ts';

const RECORDS_SURVEYED = 200;

export function cutCsv(
  bytes: Buffer,
  framing: Framing,
  limits: CutLimits,
  schema: RowSchema,
  origin: string,
): Cut | undefined {
  const header = framing.csv ? { dialect: framing.csv, end: 0 } : findHeader(bytes, schema, origin, limits.atEnd);
  if (!header) return undefined;
  const { dialect } = header;
  const body = bytes.subarray(header.end);
  const scanner = new CsvScanner(body, dialect.separator, widthOf(dialect, schema), limits.atEnd);
  const scanned = limits.count !== undefined || (!limits.atEnd && body.includes(QUOTE));
  const end = scanned ? afterRecords(body, scanner, limits) : afterWholeLines(body, limits);
  const known = { ...framing, csv: dialect, line: (framing.line ?? 1) + countLines(bytes, 0, header.end) };
  const survey = new Survey(schema.options, known);
  surveyCells(body, end, dialect, schema, survey);
  survey.requireSettled(origin);
  return { ...cutAt(body, end, { ...known, ...survey.learnt }), consumed: header.end + end };
}

/** Looks at the first records, and on through all that have come while something is ambiguous. */
function surveyCells(body: Buffer, taken: number, dialect: CsvDialect, schema: RowSchema, survey: Survey): void {
  const columns = inputColumns(schema)
    .filter((column) => survey.wants(column))
    .map((column) => ({ column, position: positionOf(column.name, namesOf(dialect, schema)) }));
  if (columns.length === 0 || taken === 0) return;
  const numeric = columns.some(({ column }) => kindOf(column.type) !== 'time');
  const marksMatter = numeric && (dialect.separator !== ',' || body.includes(QUOTE));
  const scanner = new CsvScanner(body, dialect.separator, widthOf(dialect, schema), true);
  for (let start = 0, seen = 0; start < body.length && (seen < RECORDS_SURVEYED || survey.undecided); seen++) {
    const end = scanner.end(start);
    if (end === body.length && end > taken) return;
    const cells = cellsOf(body.toString('utf8', start, end), dialect.separator);
    for (const { column, position } of columns) survey.see(column, cells[position] ?? '');
    start = end + 1;
    if (seen === RECORDS_SURVEYED - 1 && marksMatter) survey.lookAhead(body);
  }
}
