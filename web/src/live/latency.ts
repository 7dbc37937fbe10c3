import { Store } from './store.ts';

export interface Spread {
  median: number;
  p99: number;
  count: number;
}

/** `load` runs from a request until its rows are painted, and `event` from rows reaching the server until the same. */
export type Measure = 'load' | 'event';

const keptSamples = 200;
/** Showing each new sample would double the frames of a busy page. */
const calmMs = 1000;

/** The latest times until the screen, in milliseconds. */
export class Latency extends Store<Record<Measure, number[]>> {
  readonly #samples: Record<Measure, number[]> = { load: [], event: [] };
  #timer: number | undefined;

  constructor() {
    super({ load: [], event: [] });
  }

  /** Called in the animation frame that draws them. `since` is by `performance.now()`. */
  painting(causes: { measure: Measure; since: number }[]): void {
    if (causes.length === 0) return;
    // A task that is queued during a frame runs once the frame has been painted.
    setTimeout(() => {
      const samples = this.#samples;
      for (const { measure, since } of causes) {
        samples[measure] = [...samples[measure], performance.now() - since].slice(-keptSamples);
      }
      this.#timer ??= window.setTimeout(
        () => {
          this.#timer = undefined;
          this.set({ ...samples });
        },
        calmMs - (performance.now() % calmMs),
      );
    });
  }
}

export function spreadOf(samples: number[]): Spread | undefined {
  const sorted = samples.toSorted((a, b) => a - b);
  const rank = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1] as number;
  return sorted.length > 0 ? { median: rank(0.5), p99: rank(0.99), count: sorted.length } : undefined;
}
