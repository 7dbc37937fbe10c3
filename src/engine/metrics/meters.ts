/** What a part of the pipeline has done in a stretch of time. */
export interface Tally {
  rows: number;
  rejected: number;
  late: number;
  lost: number;
  errors: number;
  steps: number;
  /** Real milliseconds, of all steps together. */
  workMs: number;
  /** The longest that any input waited. */
  lagMs?: number;
  /** The last of the `errors`. */
  error?: string;
}

const counts = ['rows', 'rejected', 'late', 'lost', 'errors', 'steps', 'workMs'] as const;

export function sumOf(...parts: (Partial<Tally> | undefined)[]): Tally {
  const sum: Tally = { rows: 0, rejected: 0, late: 0, lost: 0, errors: 0, steps: 0, workMs: 0 };
  for (const part of parts) {
    for (const count of counts) sum[count] += part?.[count] ?? 0;
    if (part?.lagMs !== undefined) sum.lagMs = Math.max(sum.lagMs ?? 0, part.lagMs);
    sum.error = part?.error ?? sum.error;
  }
  return sum;
}

/** Stored rows, by sequence number, of which those before `watermark` were late. */
export interface Uncounted {
  input: string;
  from: number;
  to: number;
  watermark: number;
}

/** Where steps and sinks note what they do, until the next sample takes it. Nothing here touches DuckDB or the disk. */
export class Meters {
  #tallies = new Map<string, Tally>();
  #taken = new Map<string, Tally>();
  readonly #earlier = new Map<string, Tally>();
  readonly #uncounted: Uncounted[] = [];

  /** `part` is an input's id, or what `sinkPart` gives. */
  add(part: string, done: Partial<Tally>): void {
    this.#tallies.set(part, sumOf(this.#tallies.get(part), done));
  }

  /** Counting the late rows of a bulk batch takes a scan, which its step is spared. */
  countLater(rows: Uncounted): void {
    this.#uncounted.push(rows);
  }

  takeUncounted(): Uncounted[] {
    return this.#uncounted.splice(0);
  }

  /** What was done since the last call. */
  take(): ReadonlyMap<string, Tally> {
    for (const [part, tally] of this.#tallies) {
      this.#earlier.set(part, sumOf(this.#earlier.get(part), { ...tally, lagMs: undefined, error: undefined }));
    }
    [this.#taken, this.#tallies] = [this.#tallies, new Map()];
    return this.#taken;
  }

  /** The counts since the start, with the lag and the error of this sample and the last. */
  totals(): ReadonlyMap<string, Tally> {
    const parts = new Set([...this.#earlier.keys(), ...this.#tallies.keys()]);
    return new Map(
      [...parts].map((part) => {
        const { lagMs, error } = this.#taken.get(part) ?? {};
        return [part, sumOf(this.#earlier.get(part), { lagMs, error }, this.#tallies.get(part))];
      }),
    );
  }
}

export const sinkPart = (name: string): string => `SINK ${name}`;
