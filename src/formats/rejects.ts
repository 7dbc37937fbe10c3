import { isUtf8 } from 'node:buffer';
import type { Batch } from './batch.ts';
import type { Framing } from './framing/framing.ts';
import type { Format } from './options.ts';
import type { Workshop } from './piece.ts';
import type { Records } from './records.ts';

export interface Reject {
  reason: string;
  raw: string;
  origin: string;
  /** JSON that says how to read `raw` again. */
  reading: string;
}

interface Reading extends Pick<Framing, 'csv' | 'dateOrder' | 'decimalMark' | 'encoded'> {
  format: Format;
}

/** Bytes that are not UTF-8 are kept as one character each, so that they can be had back. */
export function rejectOf(records: Records, index: number, reason: string, json: string | undefined): Reject {
  const bytes = json === undefined ? records.at(index) : Buffer.from(json);
  const { csv, dateOrder, decimalMark } = records.framing;
  const encoded = isUtf8(bytes) ? undefined : true;
  const reading: Reading = { format: json ? 'json' : records.format, csv, dateOrder, decimalMark, encoded };
  const raw = bytes.toString(encoded ? 'latin1' : 'utf8');
  return { reason, raw, origin: records.originOf(index), reading: JSON.stringify(reading) };
}

/** Makes rejects, in their order of arrival, into batches again. Neighbours from one batch stay together. */
export function retryBatches(rejects: readonly Omit<Reject, 'reason'>[]): Batch[] {
  const groups: Omit<Reject, 'reason'>[][] = [];
  for (const reject of rejects) {
    const group = groups.at(-1);
    const last = group?.at(-1);
    if (group && last && continues(last, reject)) group.push(reject);
    else groups.push([reject]);
  }
  return groups.map((group) => {
    const { reading, origin } = group[0] as Reject;
    const { format, ...framing } = JSON.parse(reading) as Reading;
    const lines = group.map(({ raw }) => Buffer.from(`${raw}\n`, framing.encoded ? 'latin1' : 'utf8'));
    const origins = group.map((reject) => reject.origin);
    return { bytes: Buffer.concat(lines), format, origin, framing: { ...framing, origins } satisfies Framing };
  });
}

function continues(last: Omit<Reject, 'reason'>, next: Omit<Reject, 'reason'>): boolean {
  // The open quote of one record of CSV could close in another that was never its neighbour.
  if (last.reading !== next.reading || (last.reading.includes('"csv":') && last.raw.split('"').length % 2 === 0)) {
    return false;
  }
  const [before, after] = [last, next].map(({ origin }) => /^(.*?)(\d*)$/s.exec(origin) as string[]);
  return before?.[1] === after?.[1] && (after?.[2] === '' || Number(before?.[2]) < Number(after?.[2]));
}

const SHAPE =
  '[{"reason": "VARCHAR", "raw": "VARCHAR", "origin": "VARCHAR", "reading": "VARCHAR", "micros": "BIGINT", "ordinal": "BIGINT"}]';
const PAGE_CHARACTERS = 4 << 20;
const TABLE_CHARACTERS = 16 << 20;

/** Holds rejects where other connections can select them. Calls share a table, so that few need DDL. */
export class RejectTables {
  readonly #workshop: Workshop;
  #current: { table: string; size: number } | undefined;
  #calls = 0;

  constructor(workshop: Workshop) {
    this.#workshop = workshop;
  }

  /** Gives a SELECT of the rejects, and one use of its table. */
  async store(rejects: (Reject & { micros: number; ordinal: number })[]): Promise<{ select: string; table: string }> {
    const { scratch } = this.#workshop;
    if (!this.#current || this.#current.size > TABLE_CHARACTERS) {
      const full = this.#current;
      const columns =
        'reason VARCHAR, raw VARCHAR, origin VARCHAR, arrived TIMESTAMPTZ, _ordinal BIGINT, reading VARCHAR';
      this.#current = { ...(await scratch.create(`(${columns}, call BIGINT)`)), size: 0 };
      if (full) await scratch.release(full.table);
    }
    const { table } = this.#current;
    const call = this.#calls++;
    const insert = await scratch.prepared(
      table,
      () => `INSERT INTO ${table} SELECT reason, raw, origin, make_timestamptz(micros), ordinal, reading, $2::BIGINT
        FROM (SELECT unnest(json_transform($1::VARCHAR, '${SHAPE}'), recursive := true))`,
    );
    for (let start = 0, end = 0; start < rejects.length; start = end) {
      let size = 0;
      for (; end < rejects.length && size < PAGE_CHARACTERS; end++) size += (rejects[end]?.raw.length ?? 0) + 200;
      insert.bindVarchar(1, JSON.stringify(rejects.slice(start, end)));
      insert.bindBigInt(2, BigInt(call));
      (await insert.run()).closeSync();
      this.#current.size += size;
    }
    scratch.use(table);
    return { select: `SELECT * EXCLUDE (call) FROM ${table} WHERE call = ${call}`, table };
  }
}
