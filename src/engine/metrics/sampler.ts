import { messageOf } from '../../error.ts';
import { metricsId } from '../../plan/inputs.ts';
import type { Core } from '../core.ts';
import { batchOf } from '../ingest/objects.ts';
import type { Sinks } from '../live/sinks.ts';
import { isEventful, joined, rowsOf, type Sample } from './sample.ts';
import { Survey } from './survey.ts';

const firstMs = 1000;
const everyMs = 5000;
const idleMs = 60_000;

/** Writes freshet.metrics. Samples in which nothing happened are held back and joined, so an idle project rests. */
export class Sampler {
  readonly #core: Core;
  readonly #sinks: Sinks;
  readonly #stop = new AbortController();
  #running: Promise<void> | undefined;
  #last: { sample: Sample; eventful: boolean } | undefined;
  #held: Sample | undefined;
  #failing = false;

  constructor(core: Core, sinks: Sinks) {
    this.#core = core;
    this.#sinks = sinks;
  }

  start(): void {
    this.#running ??= this.#run(new Survey(this.#core, this.#sinks));
  }

  async stop(): Promise<void> {
    this.#stop.abort();
    await this.#running;
  }

  async #run(survey: Survey): Promise<void> {
    const { clock } = this.#core;
    const { signal } = this.#stop;
    let due = clock.now() + firstMs;
    for (await clock.sleep(firstMs, signal); !signal.aborted;) {
      await this.#sample(survey).then(
        () => this.#report(undefined),
        (error: unknown) => this.#report(error),
      );
      // The beat is kept, so that each window of a view holds as many samples, unless the clock has jumped.
      const wait = due + everyMs - clock.now();
      const kept = wait > 0 && wait < 2 * everyMs ? wait : everyMs;
      due = clock.now() + kept;
      await clock.sleep(kept, signal);
    }
  }

  async #sample(survey: Survey): Promise<void> {
    const { ingest, clock } = this.#core;
    const rows = this.#due(await survey.take()).flatMap((due) => rowsOf(due, this.#core.blueprint.project.redact));
    if (rows.length > 0)
      await ingest.submit({ input: metricsId, arrived: clock.now(), batch: batchOf(rows, 'sample') });
  }

  /** The quiet samples on both sides of an eventful one are written too, so that a chart rises from zero and returns. */
  #due(sample: Sample): Sample[] {
    const [last, held] = [this.#last, this.#held];
    // The clock was set back, so the sample has no length.
    if (sample.to <= sample.from) return [];
    const eventful = !!last && isEventful(sample, last.sample);
    this.#last = { sample, eventful: eventful || !last };
    this.#held = undefined;
    if (eventful) return held ? [held, sample] : [sample];
    const quiet = joined(held, sample);
    if (!last || last.eventful || quiet.to - quiet.from > idleMs - everyMs / 2) return [quiet];
    this.#held = quiet;
    return [];
  }

  #report(error: unknown): void {
    if (error && !this.#failing) this.#core.log.warn(`freshet.metrics misses samples: ${messageOf(error)}`);
    this.#failing = !!error;
  }
}
