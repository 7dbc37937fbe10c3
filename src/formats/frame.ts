import type { Batch } from './batch.ts';
import { kindOf } from './convert/kinds.ts';
import { judgesBatches } from './expectations/suite.ts';
import { asBuffer, CR, countLines, LF } from './framing/bytes.ts';
import { Survey } from './framing/conventions.ts';
import { cutCsv } from './framing/csv.ts';
import { afterLines, isForeign, requireText, toUtf8 } from './framing/encoding.ts';
import type { Cut, CutLimits, Framing } from './framing/framing.ts';
import { cutJson } from './framing/json.ts';
import { afterWholeLines, cutAt } from './framing/lines.ts';
import { inputColumns } from './names.ts';
import type { Format } from './options.ts';
import type { RowSchema } from './schema.ts';

export interface Framed {
  batch?: Batch;
  consumed: number;
  framing: unknown;
  /** Nothing was consumed because the rest of the file is one batch, which needs `atEnd`. */
  whole?: true;
}

interface File {
  format: Format;
  schema: RowSchema;
  origin: string;
}

/**
 * Takes whole records from the start of `bytes`. Call it again with the rest while it consumes something.
 * It throws a FreshetError when the file cannot be read at all.
 */
export function frame(bytes: Uint8Array, context: File & { framing: unknown; atEnd: boolean }): Framed {
  const { format, schema, origin, atEnd } = context;
  const judged = judgesBatches(schema);
  const count = judged ? schema.options.batch_rows : undefined;
  const document = format === 'parquet' || (format === 'json' && schema.options.records !== undefined);
  const nothing = { consumed: 0, framing: context.framing };
  if (!atEnd && (document || (judged && count === undefined))) return { ...nothing, whole: true };
  const cut = cutFile(asBuffer(bytes), context, (context.framing ?? { first: true }) as Framing, { atEnd, count });
  if (cut === 'whole') return { ...nothing, whole: true };
  // A file's last batch is short of `batch_rows`.
  if (!cut || cut.consumed === 0) return count === undefined ? nothing : { ...nothing, whole: true };
  // A file with no records still says something: that a mirrored table is empty.
  const delivered = cut.records.length > 0 || (atEnd && cut.framing.first);
  const batch = { bytes: cut.records, format, origin, framing: cut.framing };
  return { ...(delivered && { batch }), consumed: cut.consumed, framing: cut.next };
}

/** UTF-8 JSON lines that a connector made itself, to which `records` and `encoding` do not apply. */
export function jsonLines(bytes: Uint8Array, origin: string): Batch {
  return { bytes, format: 'json', origin, framing: { layout: 'lines' } satisfies Framing };
}

/** A batch's records as UTF-8, and how to read them. A batch without framing is a whole document. */
export function unframe(batch: Batch, schema: RowSchema): { bytes: Buffer; framing: Framing } {
  const bytes = asBuffer(batch.bytes);
  const { format, origin } = batch;
  if (batch.framing === undefined) {
    const declared = { ...schema, options: { ...schema.options, encoding: batch.charset ?? schema.options.encoding } };
    const cut = cutFile(
      bytes,
      { format, schema: declared, origin },
      { first: true },
      { atEnd: true, count: undefined },
    );
    if (cut === undefined || cut === 'whole') return { bytes: bytes.subarray(0, 0), framing: {} };
    return { bytes: cut.records, framing: cut.framing };
  }
  const { encoded, ...framing } = batch.framing as Framing;
  const { encoding } = schema.options;
  return { bytes: encoded && isForeign(encoding) ? toUtf8(bytes, encoding, origin) : bytes, framing };
}

function cutFile(bytes: Buffer, file: File, framing: Framing, limits: CutLimits): Cut | 'whole' | undefined {
  if (file.format === 'parquet') return { records: bytes, framing: { record: 1 }, consumed: bytes.length, next: {} };
  const { encoding } = file.schema.options;
  if (!isForeign(encoding)) {
    if (framing.first) requireText(bytes, file.origin);
    return cutText(bytes, file, framing, limits);
  }
  const lines = limits.atEnd ? bytes : bytes.subarray(0, afterLines(bytes, encoding));
  const text = toUtf8(lines, encoding, file.origin);
  const cut = cutText(text, file, framing, limits);
  if (cut?.consumed === text.length && text.length > 0) return { ...cut, consumed: lines.length };
  // Only a line's end can be found again in the file's own bytes.
  if (cut && text[cut.consumed - 1] === LF) {
    return { ...cut, consumed: afterLines(bytes, encoding, countLines(text, 0, cut.consumed)) };
  }
  if (limits.atEnd && cut) return cutFile(bytes, file, framing, { atEnd: true, count: undefined });
  return file.format === 'json' && framing.layout !== 'lines' ? 'whole' : undefined;
}

function cutText(text: Buffer, { format, schema, origin }: File, framing: Framing, limits: CutLimits): Cut | undefined {
  const returns = framing.carriageReturns ?? (framing.first && !text.includes(LF) && text.subarray(0, -1).includes(CR));
  const bytes = returns ? asBuffer(text.map((byte) => (byte === CR ? LF : byte))) : text;
  const known: Framing = returns ? { ...framing, carriageReturns: true } : framing;
  if (format === 'csv') return cutCsv(bytes, known, limits, schema, origin);
  const dated = { ...known, ...(format === 'json' && surveyJsonDates(bytes, known, schema)) };
  if (format === 'json') return cutJson(bytes, dated, limits, schema, origin);
  return cutAt(bytes, afterWholeLines(bytes, limits), known);
}

const SURVEYED_BYTES = 1 << 16;

/** Looks at the first dates, and on through all that have come while they are ambiguous. */
function surveyJsonDates(bytes: Buffer, known: Framing, schema: RowSchema): Framing {
  const survey = new Survey(schema.options, known);
  const columns = inputColumns(schema).filter((column) => kindOf(column.type) === 'time' && survey.wants(column));
  if (columns.length === 0) return {};
  for (let start = 0; start === 0 || (survey.undecided && start < bytes.length); start += SURVEYED_BYTES) {
    const text = bytes.toString('utf8', start, start + SURVEYED_BYTES + 200);
    for (const [, key = '', date = ''] of text.matchAll(/"([^"]{1,100})"\s*:\s*"(\d\d?[-/]\d\d?[-/]\d+)/g)) {
      const column = columns.find(({ name }) => name.toLowerCase() === key.toLowerCase());
      if (column) survey.see(column, date);
    }
  }
  return survey.learnt;
}
