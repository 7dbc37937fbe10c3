import { literal, literalList } from '../../sql/quote.ts';
import { fitsDouble } from '../convert/convert.ts';
import { kindOf } from '../convert/kinds.ts';
import { lineEnd, matches } from '../framing/bytes.ts';
import { namesOf, widthOf } from '../framing/csv-header.ts';
import { cellPattern, cellsOf } from '../framing/csv-syntax.ts';
import type { CsvDialect } from '../framing/framing.ts';
import { inputColumns, positionOf } from '../names.ts';
import { type Lines, unescaped } from '../records.ts';
import type { RowSchema } from '../schema.ts';
import { extend, type Field, type Reader, readLinesAsCsv } from './reader.ts';

/** The definition of what a record of CSV means. */
export function csvReader(lines: string, dialect: CsvDialect, schema: RowSchema): Reader {
  const separator = literal(dialect.separator);
  const cell = cellPattern(dialect.separator);
  const ended = `__raw || ${separator}`;
  const cells = `CASE WHEN NOT contains(__raw, '"') THEN string_split(__raw, ${separator})
    WHEN regexp_full_match(${ended}, ${literal(`(?:${cell})*`)}) THEN regexp_extract_all(${ended}, ${literal(cell)}, 1) END`;
  const text = (value: string): string =>
    `nullif(CASE WHEN prefix(${value}, '"') THEN replace(${value}[2:-2], '""', '"')
      WHEN ${padded(value)} THEN trim(${value}, ' ') ELSE ${value} END, '')`;
  const width = widthOf(dialect, schema);
  const named = namesOf(dialect, schema).length;
  const surplus = `len(list_filter(__cells[${named + 1}:], lambda __cell: ${text('__cell')} IS NOT NULL)) > 0`;
  const positions = positionsOf(dialect, schema);
  return {
    select: extend(
      lines,
      [`${cells} AS __cells`],
      [...new Set(positions.values())].map((i) => `__cells[${i + 1}] AS __cell${i}`),
    ),
    fields: fieldsOf(positions, text),
    problems: [
      ['__cells IS NULL', "'a quote is not closed at the end of its cell'"],
      [
        `CASE WHEN len(__cells) > ${named} THEN ${surplus} ELSE len(__cells) < ${width} END`,
        `'it has ' || len(__cells) || if(len(__cells) = 1, ' cell', ' cells') || ' in place of ${width}'`,
      ],
    ],
    names: literalList(namesOf(dialect, schema).slice(0, width)),
  };
}

/** A faster way to the same, for a well-formed file. It throws wherever it might differ. */
export function csvFileReader(
  path: string,
  lines: Lines,
  dialect: CsvDialect,
  schema: RowSchema,
  plainNumbers: boolean,
): Reader | undefined {
  const { separator } = dialect;
  const names = namesOf(dialect, schema);
  if (names.length < 2 || separator === ' ') return undefined;
  const positions = positionsOf(dialect, schema);
  // The reader takes 1_0 for ten.
  const doubles = plainNumbers && !(lines.bytes.includes('_') && matches(lines.bytes, /\d_\d/));
  const sample = cellsOf(lines.bytes.toString('utf8', 0, lineEnd(lines.bytes, 0)), separator);
  const numbers = new Set(doubles ? positions.values() : []);
  for (const { name, type } of inputColumns(schema)) {
    const position = positions.get(name) ?? -1;
    // A double would hide a small fraction.
    if (kindOf(type) === 'integer' || !fitsDouble(type, sample[position] ?? '', schema.options))
      numbers.delete(position);
  }
  const columns = names.map((_, i) => `__cell${i}: '${numbers.has(i) ? 'DOUBLE' : 'VARCHAR'}'`).join(', ');
  const options = `columns = {${columns}}, delim = ${literal(separator)}, quote = '"', escape = '"', strict_mode = true`;
  // The reader does not say whether a cell was in quotes, which decides whether its spaces count.
  const spaces = lines.bytes.includes(' ');
  const text = (cell: string): string => {
    const value = lines.escaped ? unescaped(cell) : cell;
    return spaces ? `CASE WHEN ${padded(cell)} THEN error('padded') ELSE ${value} END` : value;
  };
  const fields = fieldsOf(positions, text);
  for (const [name, i] of positions) if (numbers.has(i)) fields.set(name, { double: `__cell${i}` });
  return {
    select: `FROM ${readLinesAsCsv(path, lines, options)}`,
    fields,
    problems: [],
    names: literalList(names.slice(0, widthOf(dialect, schema))),
  };
}

function padded(cell: string): string {
  return `prefix(${cell}, ' ') OR suffix(${cell}, ' ')`;
}

function positionsOf(dialect: CsvDialect, schema: RowSchema): Map<string, number> {
  const names = namesOf(dialect, schema);
  const entries = inputColumns(schema).map(({ name }) => [name, positionOf(name, names)] as const);
  return new Map(entries.filter(([, position]) => position >= 0));
}

function fieldsOf(positions: Map<string, number>, text: (cell: string) => string): Map<string, Field> {
  return new Map([...positions].map(([name, position]) => [name, { text: text(`__cell${position}`) }]));
}
