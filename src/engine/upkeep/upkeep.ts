import type { DataSnapshot } from '../../api.ts';
import { messageOf } from '../../error.ts';
import { Lane } from '../../lane.ts';
import { takeSnapshot } from '../../storage/snapshot.ts';
import type { Core } from '../core.ts';
import { Allowance } from './allowance.ts';
import { compact } from './compaction.ts';
import { IdleRefresh } from './idle-refresh.ts';
import { expireStream } from './stream-retention.ts';
import { expireView } from './view-retention.ts';

const tickMs = 250;
/** A checkpoint is due once a restart would have to redo this much work. */
const checkpointAfterMs = 5000;

/** A relation with a retention. */
interface Retained {
  id: string;
  everyMs: number;
  expire(): Promise<void>;
}

/** The work that no request asks for: flushes, checkpoints, compaction, retention and idle refreshes. */
export class Upkeep {
  /** Whoever rewrites history or edits the project takes turns here, before entering any other lane. */
  readonly lane = new Lane();
  /** Only a project that is serving drops, merges and refreshes by itself. One that is loading keeps views near. */
  mode: 'idle' | 'loading' | 'serving' = 'idle';
  readonly #core: Core;
  readonly #deliveredThrough: (id: string) => number;
  readonly #stop = new AbortController();
  readonly #idleRefresh: IdleRefresh;
  readonly #checkpoints = new Allowance(0.1, Infinity);
  readonly #expiries = new Allowance(0.02, 10_000);
  /** By relation: when its retention is applied next. */
  readonly #due = new Map<string, number>();
  readonly #loops: Promise<void>[];
  #keepingUp: Promise<void> | undefined;
  #lastError = '';

  constructor(core: Core, deliveredThrough: (id: string) => number) {
    this.#core = core;
    this.#deliveredThrough = deliveredThrough;
    this.#idleRefresh = new IdleRefresh(core);
    core.pulse.listen(() => {
      this.#keepingUp ??= this.#keepUp();
    });
    this.#loops = [this.#repeat(async () => core.pulse.beat()), this.#repeat(() => this.lane.run(() => this.#tick()))];
  }

  /** Does all that is due, however lately it was done. */
  settle(): Promise<void> {
    return this.lane.run(async () => {
      for (const { expire } of this.#retained()) await expire();
      await compact(this.#core);
    });
  }

  /** Puts the log's rows in files and the views' state on disk. */
  async save(wait: boolean): Promise<void> {
    const { ingest, journal, views } = this.#core;
    const { saved } = await ingest.between(async () => {
      if (journal.unflushed || (wait && journal.watermarksMoved)) await journal.commit();
      const held = Promise.withResolvers<void>();
      const saved = views.checkpoint(wait, held.resolve);
      await Promise.race([held.promise, saved]);
      return { saved };
    });
    await saved;
  }

  /** The caller is in the lane. */
  snapshot(): Promise<DataSnapshot> {
    const { ingest, journal } = this.#core;
    return takeSnapshot(journal.store, () =>
      ingest.between(async () => {
        if (journal.unflushed || journal.watermarksMoved) await journal.commit();
      }),
    );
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
    if (views.graph.unsavedMs > checkpointAfterMs && this.#checkpoints.open)
      await this.#checkpoints.spend(() => this.save(false));
    if (this.mode !== 'serving') return;
    await this.#idleRefresh.tick();
    const dueAt = ({ id }: Retained): number => this.#due.get(id) ?? 0;
    for (const retained of this.#retained().sort((a, b) => dueAt(a) - dueAt(b))) {
      if (clock.now() < dueAt(retained) || !this.#expiries.open) break;
      this.#due.set(retained.id, clock.now() + retained.everyMs);
      await this.#expiries.spend(retained.expire);
    }
    await compact(this.#core);
  }

  #retained(): Retained[] {
    const core = this.#core;
    return [...core.blueprint.catalog.values()].flatMap((plan) => {
      const retentionMs = plan.kind === 'view' ? plan.retentionMs : plan.spec.retentionMs;
      if (retentionMs === undefined) return [];
      // Reads hide a view's expired rows, so only their room waits for this.
      const everyMs = Math.min(Math.max(retentionMs / 20, plan.kind === 'view' ? 30_000 : 1000), 600_000);
      const expire = (): Promise<void> =>
        plan.kind === 'view'
          ? expireView(core, plan, this.#deliveredThrough(plan.id))
          : expireStream(core, core.journal.input(plan.id), this.#deliveredThrough);
      return [{ id: plan.id, everyMs, expire }];
    });
  }

  #report(error: unknown): void {
    const message = messageOf(error);
    if (message !== this.#lastError && !this.#core.views.stopping)
      this.#core.log.error(`Upkeep failed and will be tried again: ${message}`);
    this.#lastError = message;
  }
}
