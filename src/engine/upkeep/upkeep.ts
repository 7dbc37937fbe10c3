import { messageOf } from '../../error.ts';
import { Lane } from '../../lane.ts';
import type { Core } from '../core.ts';
import { compact } from './compaction.ts';
import { expireStream } from './stream-retention.ts';
import { expireView } from './view-retention.ts';

const tickMs = 250;
/** A checkpoint is due once a restart would have to redo this much work. */
const checkpointAfterMs = 5000;
/** Work that no one waits for takes about a tenth of the time at most. */
const restFactor = 10;

/** The work that no request asks for: flushes, checkpoints, compaction, retention and idle refreshes. */
export class Upkeep {
  /** Whoever rewrites history or edits the project takes turns here, before entering any other lane. */
  readonly lane = new Lane();
  /** Only a project that is serving drops, merges and refreshes by itself. One that is loading keeps views near. */
  mode: 'idle' | 'loading' | 'serving' = 'idle';
  readonly #core: Core;
  readonly #deliveredThrough: (id: string) => number;
  readonly #stop = new AbortController();
  /** By job: when it may run again. */
  readonly #due = new Map<string, number>();
  readonly #loops: Promise<void>[];
  #keepingUp: Promise<void> | undefined;
  #lastError = '';

  constructor(core: Core, deliveredThrough: (id: string) => number) {
    this.#core = core;
    this.#deliveredThrough = deliveredThrough;
    core.pulse.listen(() => {
      this.#keepingUp ??= this.#keepUp();
    });
    this.#loops = [this.#repeat(async () => core.pulse.beat()), this.#repeat(() => this.lane.run(() => this.#tick()))];
  }

  /** Does all that is due, however lately it was done. */
  settle(): Promise<void> {
    return this.lane.run(async () => {
      await this.#expire(() => true);
      await compact(this.#core);
    });
  }

  /** Puts the log's rows in files and the views' state on disk. */
  save(wait: boolean): Promise<void> {
    const { ingest, journal, views } = this.#core;
    return ingest.between(async () => {
      if (journal.unflushed || (wait && journal.watermarksMoved)) await journal.commit();
      await views.checkpoint(wait);
    });
  }

  async stop(): Promise<void> {
    this.#stop.abort();
    await Promise.all([...this.#loops, this.#keepingUp, this.lane.run(async () => {})]);
  }

  async #repeat(work: () => Promise<void>): Promise<void> {
    const { signal } = this.#stop;
    for (await this.#core.clock.sleep(tickMs, signal); !signal.aborted; await this.#core.clock.sleep(tickMs, signal)) {
      await work().catch((error: unknown) => this.#report(error));
    }
  }

  async #keepUp(): Promise<void> {
    await Promise.resolve();
    try {
      while (this.mode !== 'idle' && this.#core.views.behind && (await this.#core.views.keepUp()));
    } catch (error) {
      this.#report(error);
    }
    this.#keepingUp = undefined;
  }

  async #tick(): Promise<void> {
    const { journal, ingest, views, clock } = this.#core;
    if (journal.flushDue) await ingest.between(() => journal.commit());
    if (views.graph.unsavedMs > checkpointAfterMs) await this.#paced('checkpoint', () => this.save(false));
    if (this.mode !== 'serving') return;
    // Views that no one reads are kept fresh too, so that a first read is quick and a fault shows.
    if (!ingest.backlog) await this.#paced('refresh', () => views.refreshAll());
    await this.#expire((job, retentionMs) => {
      if (clock.now() < (this.#due.get(job) ?? 0)) return false;
      this.#due.set(job, clock.now() + Math.min(Math.max(retentionMs / 20, 1000), 600_000));
      return true;
    });
    await compact(this.#core);
  }

  async #paced(job: string, work: () => Promise<void>): Promise<void> {
    const start = performance.now();
    if (start < (this.#due.get(job) ?? 0)) return;
    await work();
    this.#due.set(job, performance.now() + Math.max(1000, restFactor * (performance.now() - start)));
  }

  async #expire(due: (job: string, retentionMs: number) => boolean): Promise<void> {
    for (const plan of this.#core.blueprint.catalog.values()) {
      const retentionMs = plan.kind === 'view' ? plan.retentionMs : plan.spec.retentionMs;
      if (retentionMs === undefined || !due(`retention of ${plan.id}`, retentionMs)) continue;
      if (plan.kind === 'view') await expireView(this.#core, plan, this.#deliveredThrough(plan.id));
      else await expireStream(this.#core, this.#core.journal.input(plan.id), this.#deliveredThrough);
    }
  }

  #report(error: unknown): void {
    const message = messageOf(error);
    if (message !== this.#lastError && !this.#core.views.stopping)
      this.#core.log.error(`Upkeep failed and will be tried again: ${message}`);
    this.#lastError = message;
  }
}
