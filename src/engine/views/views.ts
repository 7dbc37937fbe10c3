import { FreshetError } from '../../error.ts';
import type { Catalog } from '../../plan/catalog.ts';
import type { Connection, Database } from '../../sql/database.ts';
import { Leases } from '../../storage/leases.ts';
import type { Journal } from '../ingest/journal.ts';
import type { Graph } from './graph.ts';
import { Lanes } from './lanes.ts';
import { Readers } from './readers.ts';
import { Recent } from './recent.ts';
import { Snapshot } from './snapshot.ts';
import { StateFile } from './state-file.ts';
import type { View } from './view.ts';

/** A view that is behind absorbs a chunk in one turn, and then lets others have theirs. Larger chunks fold better. */
const chunkRows = { shared: 1_000_000, alone: 4_000_000 };

/** A transaction sees the state as it is at its first read. */
const begin = 'BEGIN; FROM state.saved';

type Targets = Map<string, number>;

/** A reader with a connection of its own. `prepare` runs in the lane, just before its transaction begins. */
interface Reader {
  connection: Connection;
  prepare?(snapshot: Snapshot): Promise<void>;
}

/** Brings views up to date on demand. All work on a view's state takes turns in its lane. */
export class Views {
  readonly graph: Graph;
  readonly #journal: Journal;
  readonly #file: StateFile;
  readonly #readers: Readers;
  readonly #lanes = new Lanes();
  readonly #recent: Recent;
  readonly #transactions = new Leases();
  readonly #checkpoints = new Leases();
  #saved: ReadonlyMap<string, string> = new Map();
  /** Set to make work that is under way give up. */
  stopping = false;
  /** Set while no reader waits for its turn. */
  alone = false;

  constructor(graph: Graph, journal: Journal, database: Database) {
    this.graph = graph;
    this.#journal = journal;
    this.#file = new StateFile(graph.connections[0] as Connection, journal.store.path('state.duckdb'));
    this.#readers = new Readers(database);
    this.#recent = new Recent(graph);
  }

  async open(): Promise<void> {
    this.#saved = await this.#file.attach();
  }

  /** Runs work in the lanes of some views, or in all. The history that it reads stays until it ends. */
  exclusive<T>(work: () => Promise<T>, ids?: string[]): Promise<T> {
    const leased = (): Promise<T> => this.#journal.store.leases.during(work);
    return ids ? this.#lanes.some(() => this.graph.lanesOf(ids), leased) : this.#lanes.all(leased);
  }

  /** In the lane. What the last checkpoint saved is offered until `final`. */
  async install(catalog: Catalog, final: boolean): Promise<void> {
    this.graph.install(catalog, this.#saved, () => false);
    if (!final) return;
    this.#saved = new Map();
    await this.#file.dropOthers([...this.graph.views.values()].map(({ id }) => id));
  }

  /** In the lane. Leaves no trace of any view's state; the views fill again on demand. */
  async wipe(): Promise<void> {
    await this.#transactions.ended();
    this.graph.install(this.graph.catalog, new Map(), () => true);
    await this.#file.wipe();
  }

  /** Brings relations up to date with all that was stored before the call, and runs `work` in the lane. */
  async current<T>(ids: string[], work: (snapshot: Snapshot) => Promise<T>): Promise<T> {
    // As of now, so that those who wait together share one refresh.
    let goal = this.#goal();
    for (let first = true; ; first = false) {
      // A view that is filling takes all lanes, since its large statements need all the memory.
      const done = await this.exclusive(
        async () => {
          if (this.stopping) throw new FreshetError('failed', 'the project is closing');
          if (first) this.graph.retryFailed(ids);
          if (goal.generation !== this.graph.generation) goal = this.#goal();
          const { targets, watermarks } = goal;
          const views = this.graph.upstream(ids);
          if (!(await this.#advance(views, targets, true)) || this.graph.retryDoubtful(ids)) return undefined;
          const snapshot = new Snapshot(this.graph, this.#journal, targets, watermarks);
          this.#recent.note(views, snapshot);
          return { value: await work(snapshot) };
        },
        this.#isFilling(ids) ? undefined : ids,
      );
      if (done) return done.value;
    }
  }

  /** Like `current`, but `read` runs outside the lane, in a transaction of its own. */
  async read<T>(
    ids: string[],
    read: (snapshot: Snapshot, connection: Connection) => Promise<T>,
    reader?: Reader,
  ): Promise<T> {
    if (!reader) {
      // A view that is still filling must not hold a connection that other reads wait for.
      if (this.#isFilling(ids)) await this.current(ids, async () => {});
      return this.#readers.lend((connection) =>
        this.read(ids, (snapshot) => this.#readers.run(() => read(snapshot, connection)), { connection }),
      );
    }
    const own = reader.connection;
    const held: (() => void)[] = [];
    let begun = false;
    try {
      const snapshot = await this.current(ids, async (snapshot) => {
        snapshot.require(ids);
        await reader.prepare?.(snapshot);
        held.push(this.#journal.store.leases.take());
        // History only grows, so streams alone need no transaction.
        begun = !!reader.prepare || ids.some((id) => snapshot.view(id));
        if (!begun) return snapshot;
        // A sink of a stream is in no lane, so it may come during a checkpoint.
        while (!this.#checkpoints.idle) await this.#checkpoints.ended();
        held.push(this.#transactions.take());
        await own.run(begin);
        return snapshot;
      });
      const result = await read(snapshot, own);
      if (begun) await own.run('COMMIT');
      return result;
    } catch (error) {
      if (begun) await own.run('ROLLBACK').catch(() => {});
      throw error;
    } finally {
      for (const release of held) release();
    }
  }

  /** Like `read`, of views as they were last refreshed. It gives nothing unless that spares a refresh. */
  async readRecent<T>(
    ids: string[],
    read: (snapshot: Snapshot, connection: Connection) => Promise<T>,
  ): Promise<T | undefined> {
    const snapshot = this.#recent.snapshotOf(ids, this.#everything());
    if (!snapshot || this.#isFilling(ids)) return undefined;
    const turns = (): Promise<void>[] => ids.map((id) => (snapshot.view(id) as View).turn);
    const usable = (): boolean =>
      this.#lanes.shared &&
      this.#checkpoints.idle &&
      ids.every((id) => this.graph.views.get(id) === snapshot.view(id) && !this.graph.errorOf(id));
    return this.#readers.lend(async (connection) => {
      for (;;) {
        const before = turns();
        await Promise.all(before);
        if (!usable()) return undefined;
        const release = this.#transactions.take();
        try {
          await connection.run(begin);
          // If none of them has begun other work, the transaction sees each of them whole.
          const whole = turns().every((turn, index) => turn === before[index]);
          if (!usable()) return undefined;
          if (whole) return await this.#readers.run(() => read(snapshot, connection));
        } finally {
          await connection.run('ROLLBACK').catch(() => {});
          release();
        }
      }
    });
  }

  /** Whether a whole chunk waits for some view. */
  get behind(): boolean {
    return [...this.graph.views.values()].some((view) => this.#lags(view));
  }

  /** Absorbs the whole chunks that wait, so that a later refresh finds less to do. Tells whether more wait. */
  keepUp(): Promise<boolean> {
    return this.exclusive(
      async () => !this.stopping && !(await this.#advance([...this.graph.views.values()], this.#everything(), false)),
    );
  }

  /** Brings every view up to date. */
  refreshAll(): Promise<void> {
    return this.current([...this.graph.views.keys()], async () => {});
  }

  /**
   * Until `held` is called, no row may be in the log alone. From then on the views stand still, and streams go on.
   * Unless it can `wait` for readers, it gives up while there are any.
   */
  checkpoint(wait: boolean, held: () => void): Promise<void> {
    const save = async (): Promise<void> => {
      held();
      if (this.graph.unsavedMs === 0 || !(wait || this.#transactions.idle)) return;
      await this.#transactions.ended();
      const sound = [...this.graph.views.values()].filter(
        ({ plan, created }) => created && !this.graph.errorOf(plan.id),
      );
      await this.#file.checkpoint(new Map(sound.map(({ id, memory }) => [id, JSON.stringify(memory)])));
      this.graph.unsavedMs = 0;
    };
    return this.#lanes.some(
      () => [...this.graph.connections.keys()],
      () => this.#checkpoints.during(save),
    );
  }

  close(): Promise<void> {
    return this.#readers.close();
  }

  get #chunkRows(): number {
    return this.alone ? chunkRows.alone : chunkRows.shared;
  }

  #lags({ plan, memory, failure }: View): boolean {
    const waiting = (id: string): number =>
      (this.#journal.inputs.get(id)?.entry.through ?? 0) - (memory.cursors[id] ?? 0);
    return !failure && plan.sources.some((id) => waiting(id) >= this.#chunkRows);
  }

  #isFilling(ids: string[]): boolean {
    return this.graph.upstream(ids).some((view) => this.#lags(view));
  }

  /** A window that the watermarks call closed has all its rows within the targets. */
  #goal(): { generation: number; targets: Targets; watermarks: Map<string, number> } {
    const watermarks = new Map([...this.#journal.inputs].map(([id, { watermark }]) => [id, watermark.value]));
    return { generation: this.graph.generation, targets: this.#everything(), watermarks };
  }

  #everything(): Targets {
    return new Map([...this.#journal.inputs].map(([id, { entry }]) => [id, entry.through]));
  }

  /** Does a turn's work, and tells whether that was all. Without `finish`, it takes only whole chunks. */
  async #advance(views: View[], targets: Targets, finish: boolean): Promise<boolean> {
    const { graph } = this;
    // Another turn may have taken some of them further, and they must agree.
    for (const { memory } of views) {
      for (const [id, cursor] of Object.entries(memory.cursors))
        targets.set(id, Math.max(targets.get(id) ?? 0, cursor));
    }
    for (const view of views) {
      for (const id of view.plan.sources) {
        if (graph.errorOf(view.plan.id)) break;
        const source = graph.views.get(id);
        if (source) {
          if (finish && !view.memory.loaded.includes(id)) await graph.load(view, source);
          continue;
        }
        const [cursor, target] = [view.memory.cursors[id] ?? 0, targets.get(id) ?? 0];
        if (target - cursor < (finish ? 1 : this.#chunkRows)) continue;
        const to = Math.min(this.#journal.input(id).reach(cursor, this.#chunkRows), target);
        await graph.absorb(view, id, to);
        if (to < target) return false;
      }
      if (finish && view.dirty) await graph.attempt(view, () => view.refresh());
    }
    return true;
  }
}
