import type { Dialect } from '../convert/dialect.ts';
import type { Framing } from '../framing/framing.ts';
import { inputColumns, noColumnFound, positionOf } from '../names.ts';
import type { Format } from '../options.ts';
import type { RowSchema } from '../schema.ts';
import { accessLogFields, accessLogReader } from './access-log.ts';
import { csvReader } from './csv.ts';
import { jsonReader } from './json.ts';
import { logfmtReader } from './logfmt.ts';
import { fromLines, type Reader } from './reader.ts';

/** The reader of any text format, over a SELECT of `__line`. */
export function lineReader(
  lines: string,
  escaped: boolean,
  schema: RowSchema,
  dialect: Dialect,
  { csv }: Framing,
): Reader {
  const columns = inputColumns(schema);
  return fromLines(lines, escaped, (select) => {
    if (csv) return csvReader(select, csv, schema);
    if (dialect.format === 'json') return jsonReader(select, columns, dialect.thorough);
    if (dialect.format === 'logfmt') return logfmtReader(select, columns);
    if (dialect.format === 'access_log') return accessLogReader(select, columns);
    const line = columns.filter(({ name }) => name.toLowerCase() === 'line');
    return { select, fields: new Map(line.map(({ name }) => [name, { text: '__raw' }])), problems: [] };
  });
}

/** The fields of a format in which every record has the same ones. */
function fixedFields(format: Format | undefined): string[] | undefined {
  return format === 'access_log' ? accessLogFields : format === 'text' ? ['line'] : undefined;
}

export function requireSomeField(format: Format | undefined, schema: RowSchema, origin: string): void {
  const fields = fixedFields(format);
  if (!fields || inputColumns(schema).some(({ name }) => positionOf(name, fields) >= 0)) return;
  throw noColumnFound(schema, origin, `the format ${format} gives ${fields.join(', ')}`);
}
