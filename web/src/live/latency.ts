import { Store } from './store.ts';

export interface Spread {
  median: number;
  p99: number;
  count: number;
}

/** `load` runs from a request until its rows are painted, and `event` from rows reaching the server until the same. */
export type Measure = 'load' | 'event';

const keptSamples = 200;

/** The latest times until the screen, in milliseconds. */
export class Latency extends Store<Record<Measure, number[]>> {
  constructor() {
    super({ load: [], event: [] });
  }

  /** Called in the animation frame that draws them. `since` is by `performance.now()`. */
  painting(causes: { measure: Measure; since: number }[]): void {
    if (causes.length === 0) return;
    // A task that is queued during a frame runs once the frame has been painted.
    setTimeout(() => {
      const samples = { ...this.get() };
      for (const { measure, since } of causes) {
        samples[measure] = [...samples[measure], performance.now() - since].slice(-keptSamples);
      }
      this.set(samples);
    });
  }
}

export function spreadOf(samples: number[]): Spread | undefined {
  const sorted = samples.toSorted((a, b) => a - b);
  const rank = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1] as number;
  return sorted.length > 0 ? { median: rank(0.5), p99: rank(0.99), count: sorted.length } : undefined;
}
