// A sample of any format, as plain objects whose values are still text.
import { isUtf8 } from 'node:buffer';
import { isObject, type JsonObject, parseJson } from '../connectors/poll/json.ts';
import { FreshetError, messageOf } from '../error.ts';
import { frame } from '../formats/frame.ts';
import { CR, LF } from '../formats/framing/bytes.ts';
import { afterLines, isForeign, requireText, toUtf8 } from '../formats/framing/encoding.ts';
import type { Framing } from '../formats/framing/framing.ts';
import type { Format, FormatOptions } from '../formats/options.ts';
import { accessLogFields } from '../formats/readers/access-log.ts';
import { fileArguments } from '../formats/readers/reader.ts';
import { Records } from '../formats/records.ts';
import { csvShapeOf } from './csv-shape.ts';
import { nestedRecords } from './json-shape.ts';
import { columnsFor } from './names.ts';
import type { Sample } from './sample.ts';
import { logfmtKeys, sniff } from './sniff.ts';
import { textSchema, tryReading, type Workbench } from './trial.ts';

export interface Reading {
  /** What the stream must be told to find these records. */
  options: FormatOptions & { format: Format };
  records: JsonObject[];
  separator?: string;
  /** Types that the file itself declares, and that a DOUBLE would round. */
  decimals?: Map<string, string>;
}

const parquetRows = 10_000;

/** `named` is the format that the file's ending or content type gives. */
export async function readSample(
  sample: Sample,
  named: Format | undefined,
  given: FormatOptions,
  bench: Workbench,
  warn: (message: string) => void,
): Promise<Reading> {
  const { origin } = sample;
  const declared = given.format ?? (named === 'text' ? undefined : named);
  if (declared === 'parquet' || sample.head.toString('latin1', 0, 4) === 'PAR1') {
    return { options: { ...given, format: 'parquet' }, ...(await parquetRecords(sample, bench)) };
  }
  const { head, later } = textOf(sample, given.encoding);
  const format = declared ?? (await sniff(head, origin, given, bench));
  const options = { ...given, format };
  const lines = sample.whole ? head : Buffer.concat([head.subarray(0, head.lastIndexOf(LF) + 1), later]);
  // A log may hold a stray byte. In an export, it means that every accent is wrong.
  if ((format === 'csv' || format === 'json') && !isUtf8(lines)) {
    const hint = "Name its encoding, as in encoding = 'windows-1252'.";
    throw new FreshetError('invalid', `${origin} is not UTF-8 text`, { hint });
  }
  if (format === 'json') return jsonReading({ ...sample, head, later }, options, warn);

  const shape = format === 'csv' ? csvShapeOf(head, given) : undefined;
  const fields = shape?.names ?? { access_log: accessLogFields, logfmt: logfmtKeys(lines) }[format as 'logfmt'];
  const names = columnsFor(fields ?? ['line'], format === 'csv', warn);
  if (names.length === 0) return { options, records: [] };
  const layout = shape && { separator: shape.separator, header: shape.header };
  const trial = await tryReading({ bytes: lines, format, origin }, textSchema(names, layout ?? {}), names, bench);
  if (trial.errors[0]) warn(`${trial.rejected} of the lines sampled will be rejects: ${trial.errors[0].reason}`);
  return {
    options: { ...options, ...(shape?.header === false && layout) },
    records: trial.rows.map(({ values }) => Object.fromEntries(names.map((name, at) => [name, values[at]]))),
    separator: shape?.separator,
  };
}

function textOf({ head, later, whole, origin }: Sample, encoding: string | undefined): Pick<Sample, 'head' | 'later'> {
  if (isForeign(encoding)) {
    const lines = whole ? head : head.subarray(0, afterLines(head, encoding) || head.length);
    return { head: toUtf8(lines, encoding, origin), later: Buffer.alloc(0) };
  }
  requireText(head, origin);
  if (/^\s*<(!doctype|html|\?xml)/i.test(head.toString('utf8', 0, 256))) {
    throw new FreshetError('invalid', `${origin} is HTML or XML`, { hint: 'Name the data itself, as JSON or CSV.' });
  }
  return { head: head.includes(LF) ? head : Buffer.from(head.map((byte) => (byte === CR ? LF : byte))), later };
}

function jsonReading(sample: Sample, options: Reading['options'], warn: (message: string) => void): Reading {
  const nested = nestedRecords(sample.head, options.records);
  // Whether the document is whole and has those records is for the stream's own framing to say.
  const pointer = nested?.pointer ?? options.records;
  const texts = nested && !sample.whole ? nested.records : framedJson(sample, pointer);
  const records = objectsIn(texts.map(String));
  const others = texts.length - records.length;
  if (others > 0) warn(`${others} of the records sampled will be rejects: they are not JSON objects`);
  return { options: { ...options, records: pointer }, records };
}

function framedJson({ head, later, whole, origin }: Sample, records: string | undefined): Buffer[] {
  const schema = textSchema([], { records });
  const { batch } = frame(head, { format: 'json', schema, origin, framing: undefined, atEnd: whole });
  if (!batch) return [];
  const bytes = (batch.framing as Framing).layout === 'lines' ? Buffer.concat([batch.bytes, later]) : batch.bytes;
  const found = new Records({ ...batch, bytes }, schema);
  return Array.from({ length: found.count }, (_, at) => found.at(at));
}

function objectsIn(texts: string[]): JsonObject[] {
  return texts.flatMap((text) => {
    try {
      return [parseJson(text)].filter(isObject);
    } catch {
      return [];
    }
  });
}

async function parquetRecords({ path, origin }: Sample, { connection }: Workbench): Promise<Omit<Reading, 'options'>> {
  const from = `FROM read_parquet(${fileArguments(path)})`;
  const columns = await connection.describe(from).catch((cause: unknown) => {
    const detail = messageOf(cause).split('\n')[0]?.replaceAll(path, origin);
    throw new FreshetError('invalid', `${origin} is not a whole Parquet file: ${detail}`, { cause });
  });
  const rows = await connection.rows<{ json: string }>(
    `SELECT to_json(__row) AS json ${from} __row LIMIT ${parquetRows}`,
  );
  return {
    records: objectsIn(rows.map(({ json }) => json.replace(/(?<=":)(NaN|-?Infinity)(?=[,}])/g, 'null'))),
    decimals: new Map(columns.filter(({ type }) => /^DECIMAL.*\)$/.test(type)).map(({ name, type }) => [name, type])),
  };
}
