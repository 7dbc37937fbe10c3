import { messageOf } from '../../error.ts';
import type { Core } from '../core.ts';
import type { RelationFeed } from '../live/feed.ts';
import { sinkPart, type Tally } from './meters.ts';

/** Times one sink's syncs, and how long changes wait for them. */
export class SinkMeter {
  readonly close: () => void;
  readonly #core: Core;
  readonly #part: string;
  readonly #feed: Pick<RelationFeed, 'stale'>;
  /** When the first change came that the sync under way covers, and the first that it may not. */
  #syncing: number | undefined;
  #waiting: number | undefined;

  constructor(core: Core, name: string, feed: Pick<RelationFeed, 'stale'>) {
    this.#core = core;
    this.#part = sinkPart(name);
    this.#feed = feed;
    this.#waiting = core.clock.now();
    this.close = core.pulse.listen(() => {
      if (this.#waiting === undefined && feed.stale) this.#waiting = core.clock.now();
    });
  }

  get waitingSince(): number | undefined {
    return this.#syncing ?? this.#waiting;
  }

  add(done: Partial<Tally>): void {
    this.#core.meters.add(this.#part, done);
  }

  async during(sync: () => Promise<void>): Promise<void> {
    const [start, since] = [performance.now(), this.#waiting];
    [this.#syncing, this.#waiting] = [since, undefined];
    try {
      await sync();
      if (!this.#feed.stale) this.#waiting = undefined;
      const lagMs = since === undefined ? undefined : this.#core.clock.now() - since;
      this.add({ steps: 1, workMs: performance.now() - start, lagMs });
    } catch (error) {
      this.#waiting = since ?? this.#waiting;
      this.add({ errors: 1, error: messageOf(error) });
      throw error;
    } finally {
      this.#syncing = undefined;
    }
  }
}
