// From sampled records to all that a new project says.
import { type JsonObject, jsonText } from '../connectors/poll/json.ts';
import { FreshetError } from '../error.ts';
import { jsonLines } from '../formats/frame.ts';
import type { FormatOptions } from '../formats/options.ts';
import type { Connection } from '../sql/database.ts';
import { identifier } from '../sql/quote.ts';
import { type Derived, derivedColumns, type Quote } from './derived.ts';
import { type Field, fieldsOf, leavesOf } from './fields.ts';
import { FreeNames } from './names.ts';
import type { Reading } from './records.ts';
import { type Sampled, type Story, storyOf } from './story.ts';
import { type TotalRow, totalRowOf } from './total-row.ts';
import { tryReading, type Workbench } from './trial.ts';
import { assignTypes } from './types.ts';

export interface Draft {
  stream: string;
  fields: Field[];
  total?: TotalRow;
  /** Those that the story uses. */
  derived: Derived[];
  options: FormatOptions;
  story: Story;
  /** The accepted records, in the order of the story's values. */
  records: JsonObject[];
  /** The names of the views, and of their own columns. */
  views: { totals: string; counts: string; averages: string; by: Map<Sampled, string> };
  aliases: { rows: string; earliest: string; latest: string; of: Map<Sampled, Record<Statistic, string>> };
  /** Puts a name in quotes if it needs them. */
  quote: Quote;
}

type Statistic = 'avg' | 'min' | 'max';

export async function draftOf(
  stream: string,
  sampled: Reading,
  origin: string,
  bench: Workbench,
  warn: (message: string) => void,
): Promise<Draft> {
  const total = totalRowOf(sampled);
  if (total) warn(`the last line will be a reject, since ${JSON.stringify(total.label)} marks it as a sum`);
  const reading = total ? { ...sampled, records: sampled.records.slice(0, -1) } : sampled;
  const fields = fieldsOf(reading.records, warn);
  if (fields.length === 0) {
    const hint = 'A sample needs at least one record with named fields.';
    throw new FreshetError('invalid', `${origin} has no records`, { hint });
  }
  const quote = await quoter(bench.connection);
  const lines = reading.options.format === 'text';
  const options = lines
    ? reading.options
    : await assignTypes(leavesOf(fields), reading, origin, bench.connection, warn);
  const derived = derivedColumns(fields, lines, quote);
  const shown = [...fields.filter(({ type, mixed }) => type !== 'STRUCT' && type !== 'JSON' && !mixed), ...derived];
  const columns = [
    ...fields.map((field) => ({ name: field.name, type: typeText(field), notNull: false })),
    ...derived.map(({ name, type, sql }) => ({ name, type, notNull: false, generated: sql })),
  ];
  const batch = jsonLines(Buffer.from(reading.records.map(jsonText).join('\n')), origin);
  const names = shown.map(({ name }) => name);
  const { rows, rejected, errors } = await tryReading(batch, { columns, checks: [], options }, names, bench);
  if (rows.length === 0) throw new FreshetError('invalid', `No record of ${origin} can be read: ${errors[0]?.reason}`);
  if (errors[0])
    warn(`${rejected} of the ${reading.records.length} records sampled will be rejects: ${errors[0].reason}`);

  const story = storyOf(
    shown.map(({ name, type }, at) => ({ name, type, values: rows.map((row) => plain(row.values[at])) })),
  );
  const used = [...story.details, story.place?.lat, story.place?.lon].map((column) => column?.name);
  return {
    ...{ stream, fields, total, options, story, quote },
    derived: derived.filter(({ name }) => used.includes(name)),
    records: rows.map(({ at }) => reading.records[at] as JsonObject),
    ...namesFor(stream, story, columns),
  };
}

function typeText({ type, members }: Field): string {
  return members
    ? `STRUCT(${members.map((field) => `${identifier(field.name)} ${typeText(field)}`).join(', ')})`
    : type;
}

function plain(value: unknown): Sampled['values'][number] {
  return typeof value === 'bigint' || value instanceof Date ? Number(value) : (value as Sampled['values'][number]);
}

function namesFor(stream: string, story: Story, columns: { name: string }[]): Pick<Draft, 'views' | 'aliases'> {
  const [relations, own] = [new FreeNames([stream]), new FreeNames(columns.map(({ name }) => name))];
  const unit = story.time?.unit;
  const statistics = ({ name }: Sampled): Record<Statistic, string> => ({
    avg: own.take(`avg ${name}`),
    min: own.take(`min ${name}`),
    max: own.take(`max ${name}`),
  });
  return {
    views: {
      totals: relations.take('totals'),
      counts: relations.take(`rows per ${unit}`),
      averages: relations.take(`averages per ${unit}`),
      by: new Map(story.dimensions.map((column) => [column, relations.take(`by ${column.name}`)])),
    },
    aliases: {
      rows: own.take('rows'),
      earliest: own.take('earliest'),
      latest: own.take('latest'),
      of: new Map(story.measures.map((column) => [column, statistics(column)])),
    },
  };
}

async function quoter(connection: Connection): Promise<Quote> {
  const keywords = await connection.rows<{ name: string }>(
    "SELECT keyword_name AS name FROM duckdb_keywords() WHERE keyword_category IN ('reserved', 'type_function')",
  );
  const special = new Set([...keywords.map(({ name }) => name), 'watermark', 'interval', 'values', 'exists', 'if']);
  return (name) => (/^[a-z_]\w*$/i.test(name) && !special.has(name.toLowerCase()) ? name : identifier(name));
}
