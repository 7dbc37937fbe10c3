import type { Clock } from '../../clock.ts';
import { FreshetError } from '../../error.ts';
import type { Receipt } from '../../formats/batch.ts';
import type { Arrival, Share } from '../ingest/step.ts';
import type { Meters } from './meters.ts';

/** Notes what each step has done for each of its inputs. */
export class StepMeter {
  readonly #meters: Meters;
  readonly #clock: Clock;

  constructor(meters: Meters, clock: Clock) {
    this.#meters = meters;
    this.#clock = clock;
  }

  note(outcomes: ReadonlyMap<Arrival, Receipt | FreshetError>, stored: Share[], workMs: number): void {
    const now = this.#clock.now();
    for (const [{ input, batch, arrived }, outcome] of outcomes) {
      // A batch that cannot be read is its sender's fault, and its sender is told. A source reports its own errors.
      if (outcome instanceof FreshetError) {
        if (outcome.fault === 'failed') this.#meters.add(input, { errors: 1, error: outcome.message });
      } else if (batch) {
        this.#meters.add(input, { rows: outcome.accepted, rejected: outcome.rejected, lagMs: now - arrived });
      }
    }
    for (const { input, admitted, late = 0 } of stored) {
      if (admitted) this.#meters.add(input.plan.id, { steps: 1, workMs, late: typeof late === 'number' ? late : 0 });
      if (typeof late !== 'number') this.#meters.countLater(late);
    }
  }
}
