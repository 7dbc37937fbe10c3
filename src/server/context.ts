import type { Freshet } from '../api.ts';
import type { Clock } from '../clock.ts';

/** What every route works with. */
export interface Context {
  freshet: Freshet;
  clock: Clock;
  /** Aborts when the server begins to stop. */
  stopping: AbortSignal;
}
