// What was measured in one stretch of time, and the rows of freshet.metrics that say so.
import { sumOf, type Tally } from './meters.ts';

export interface Measured {
  kind: 'stream' | 'table' | 'view' | 'sink' | 'process';
  name: string;
  tally: Tally;
  /** Its work is caused by the samples themselves, and so is no reason to take another. */
  echo?: boolean;
  /** Its errors may quote rejected rows, which those who read the samples may not be allowed to see. */
  readsRejects?: boolean;
  /** The rest is how it stood at the end. A watermark is -Infinity before the first row. */
  watermark?: number;
  source?: { backlogBytes: number };
  error?: string;
  memoryBytes?: number;
}

export interface Sample {
  from: number;
  to: number;
  /** By kind and name. */
  parts: ReadonlyMap<string, Measured>;
}

const errorLength = 500;
const withheld = 'it failed; the cause may quote raw input, and is in the log';

/** One sample that spans two neighbours. */
export function joined(earlier: Sample | undefined, later: Sample): Sample {
  const parts = [...later.parts].map(
    ([key, part]) => [key, { ...part, tally: sumOf(earlier?.parts.get(key)?.tally, part.tally) }] as const,
  );
  return { from: earlier?.from ?? later.from, to: later.to, parts: new Map(parts) };
}

/** Whether a row moved, or an error came or went. Retries that fail as before, and empty steps, do not count. */
export function isEventful({ parts }: Sample, before: Sample): boolean {
  if (parts.size !== before.parts.size) return true;
  return [...parts].some(([key, part]) => {
    const [{ rows, rejected, lost }, earlier] = [part.tally, before.parts.get(key)];
    return !earlier || errorOf(part) !== errorOf(earlier) || (!part.echo && rows + rejected + lost > 0);
  });
}

export function rowsOf({ from, to, parts }: Sample, redact: (text: string) => string): object[] {
  const seconds = (to - from) / 1000;
  return [...parts.values()].map((part) => {
    const { kind, name, tally, watermark = NaN, source } = part;
    const common = { ts: new Date(to), kind, name, seconds };
    if (kind === 'process')
      return { ...common, memory_bytes: part.memoryBytes, cpu_pct: rounded(tally.workMs / seconds / 10) };
    // A source's error quotes its address, and the input that it could not read.
    const error = errorOf(part) && (part.readsRejects || source ? withheld : errorOf(part));
    return {
      ...common,
      ...countsOf(part),
      rows_per_second: rounded(tally.rows / seconds),
      step_ms: tally.steps > 0 ? rounded(tally.workMs / tally.steps) : undefined,
      lag_ms: tally.lagMs,
      ...(Number.isFinite(watermark) && { watermark: new Date(watermark), watermark_lag_ms: to - watermark }),
      backlog_bytes: source?.backlogBytes,
      // The cut may fall within a surrogate pair, which would make the row a reject.
      error: error && Buffer.from(redact(error).slice(0, errorLength)).toString(),
    };
  });
}

/** The counts that apply to a part. */
export function countsOf({ kind, tally, watermark, source }: Measured): Partial<Tally> {
  if (kind === 'process') return {};
  const { rows, steps, rejected, errors, late, lost } = tally;
  if (kind === 'view') return { rows, steps };
  return { rows, steps, rejected, errors, ...(watermark !== undefined && { late }), ...(source && { lost }) };
}

export const errorOf = ({ error, tally }: Measured): string | undefined => error ?? tally.error;

const rounded = (value: number): number => Math.round(value * 100) / 100;
