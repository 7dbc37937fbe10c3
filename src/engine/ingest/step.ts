// Stores decoded batches: a few rows through the log, many rows straight in a history file.
import { FreshetError } from '../../error.ts';
import type { Batch, Receipt } from '../../formats/batch.ts';
import { rejectsId } from '../../plan/inputs.ts';
import { identifier, literal, timestampLiteral } from '../../sql/quote.ts';
import type { Answer, Key } from '../../storage/keys.ts';
import type { LogRecord } from '../../storage/log.ts';
import type { HistoryFile, InputEntry, Manifest } from '../../storage/manifest.ts';
import { writers } from '../../storage/parquet.ts';
import type { Uncounted } from '../metrics/meters.ts';
import type { Admitted } from './admit.ts';
import type { Input } from './input.ts';
import { finite, type Journal, type LogHeader } from './journal.ts';
import { maxAheadMs } from './watermark.ts';

/** What one call brought for an input. */
export interface Arrival {
  input: string;
  arrived: number;
  batch?: Batch;
  source?: { position: unknown };
  key?: Key;
}

/** One input's share of a step. It has `admitted` unless its arrivals are only positions. */
export interface Share {
  input: Input;
  /** Those that could be read. */
  arrivals: Arrival[];
  admitted?: Admitted;
  /** Once stored: how many of its rows were behind the watermark, or where to count them. */
  late?: number | Uncounted;
}

function recordOf({ batch, ...header }: Arrival): LogRecord<LogHeader> {
  if (!batch) return { header, body: new Uint8Array() };
  const { bytes, ...described } = batch;
  return { header: { ...header, batch: described }, body: bytes };
}

export function arrivalOf({ header: { batch, ...header }, body }: LogRecord<LogHeader>): Arrival {
  return { ...header, batch: batch && { ...batch, bytes: body } };
}

/** With `logged`, the arrivals come from the log. */
export async function storeInLog(journal: Journal, shares: Share[], logged: boolean): Promise<void> {
  const records = logged ? [] : shares.flatMap(({ arrivals }) => arrivals.map(recordOf));
  const entries = new Map([...journal.inputs].map(([id, { entry }]) => [id, entry]));
  await journal.log(records, async () => {
    for (const share of shares)
      await add(journal, share, entries, (input, rows) => journal.addHot(input, rows, share.admitted?.span ?? 0));
  });
  for (const [id, entry] of entries) {
    const input = journal.input(id);
    if (entry === input.entry) continue;
    input.entry = entry;
    input.watermark.raise(entry.watermark ?? -Infinity);
  }
  journal.keys.add(shares.flatMap(answersOf));
}

export async function storeInFiles(
  journal: Journal,
  share: Share,
  draft: Manifest,
  answers: Answer[] = [],
): Promise<void> {
  const entries = new Map(Object.entries(draft.inputs));
  await add(journal, share, entries, async (input, rows) => {
    const files = await journal.write(input, rows, { writer: writers.quick });
    const entry = entries.get(input.plan.id) as InputEntry;
    entries.set(input.plan.id, { ...entry, files: [...entry.files, ...files] });
    return files[0] ?? { rows: 0 };
  });
  draft.inputs = Object.fromEntries(entries);
  answers.push(...answersOf(share));
}

function receiptsOf({ admitted }: Share): Receipt[] {
  return admitted?.outcomes.flatMap((outcome) => (outcome instanceof FreshetError ? [] : [outcome])) ?? [];
}

function answersOf(share: Share): Answer[] {
  const receipts = receiptsOf(share);
  return share.arrivals
    .filter(({ batch }) => batch)
    .flatMap(({ key, input, arrived }, index) =>
      key ? [{ ...key, input, arrived, receipt: receipts[index] as Receipt }] : [],
    );
}

async function add(
  journal: Journal,
  share: Share,
  entries: Map<string, InputEntry>,
  write: (input: Input, rows: string) => Promise<Pick<HistoryFile, 'rows' | 'time'>>,
): Promise<void> {
  const { input, arrivals, admitted } = share;
  const { id, name } = input.plan;
  const update = (target: string, change: (entry: InputEntry) => Partial<InputEntry>): void => {
    const entry = entries.get(target) as InputEntry;
    entries.set(target, { ...entry, ...change(entry) });
  };
  for (const { source } of arrivals) if (source) update(id, () => source);
  if (!admitted) return;
  const receipts = receiptsOf(share);
  const total = (count: 'accepted' | 'rejected'): number => receipts.reduce((sum, receipt) => sum + receipt[count], 0);
  const arrived = Math.max(...arrivals.map((arrival) => arrival.arrived));

  if (admitted.span > 0) {
    const first = (entries.get(id) as InputEntry).through;
    const stamp = input.plan.spec.mirror ? ` REPLACE (${timestampLiteral(arrived)} AS _arrived)` : '';
    const { time } = await write(
      input,
      `SELECT * EXCLUDE (_ordinal)${stamp}, _ordinal + ${first} AS _seq FROM (${admitted.rows})`,
    );
    const before = input.watermark.value;
    const { latest, late } = await timesOf(journal, input, admitted.rows, { arrived, before, range: time });
    share.late = late ?? { input: id, from: first, to: first + admitted.span, watermark: before };
    const watermark = finite(input.watermark.raised(latest - (input.plan.spec.watermark?.delayMs ?? 0)));
    input.latest = Math.max(input.latest, latest);
    update(id, () => ({ through: first + admitted.span, watermark }));
  }
  update(id, (entry) => ({
    accepted: entry.accepted + total('accepted'),
    rejected: entry.rejected + total('rejected'),
  }));
  if (!admitted.rejects) return;
  const first = (entries.get(rejectsId) as InputEntry).through;
  const { rows: count } = await write(
    journal.input(rejectsId),
    `SELECT ${literal(name)} AS stream, reason, raw, origin, arrived, reading AS _reading, arrived AS _arrived,
       ${first - 1} + row_number() OVER (ORDER BY _ordinal) AS _seq FROM (${admitted.rejects}) ORDER BY _seq`,
  );
  update(rejectsId, (entry) => ({ through: first + count, accepted: entry.accepted + count }));
}

/**
 * The greatest event time that may move the watermark, and how many rows lie `before` it. `range` is that of the rows'
 * times, if it is known. It spares the query, and may then leave the count open.
 */
async function timesOf(
  { connection }: Journal,
  input: Input,
  rows: string,
  { arrived, before, range }: { arrived: number; before: number; range: HistoryFile['time'] },
): Promise<{ latest: number; late: number | undefined }> {
  const { watermark } = input.plan.spec;
  if (!watermark) return { latest: -Infinity, late: 0 };
  const limit = input.watermark.scale(arrived) + maxAheadMs;
  if (range && range[1] <= limit) return { latest: range[1] - 1, late: range[0] >= before ? 0 : undefined };
  const time = `epoch_us(${identifier(watermark.column)})`;
  const { latest, late } = await connection.row<{ latest: number | null; late: number | null }>(
    `SELECT floor(max(${time}) / 1000) AS latest, count_if(${Number.isFinite(before) && `${time} < ${before * 1000}`})::DOUBLE AS late
     FROM (${rows}) WHERE ${time} <= ${limit * 1000}`,
  );
  return { latest: latest ?? -Infinity, late: late ?? 0 };
}
