import type { ViewWork } from '../../api.ts';
import type { Range } from '../../delivery/feed.ts';
import { messageOf } from '../../error.ts';
import type { Logger } from '../../log.ts';
import { type Catalog, emptyRows, type RelationPlan, type ViewPlan } from '../../plan/catalog.ts';
import { batchOf } from '../../plan/stages.ts';
import type { Connection } from '../../sql/database.ts';
import type { Journal } from '../ingest/journal.ts';
import { frozenRows } from './frozen.ts';
import { assignLanes } from './lanes.ts';
import { type Change, withDiff } from './node.ts';

import { stateIdOf } from './state-id.ts';
import { View, type ViewHost, type ViewMemory } from './view.ts';
import { watermarkOf } from './watermarks.ts';

/** Follows one view's result, by its name, across edits. Its calls come in the views' lane. */
export interface Watcher {
  wantsRows(): boolean;
  changed(change: Change | undefined, windows: Range | undefined): Promise<void>;
  /** The view starts anew, so what was known of its rows no longer holds. */
  reset(): void;
}

/** A view that fails this quickly is tried again at each change; a slower one waits ten times its cost. */
const cheapMs = 250;
const planningMs = 40;

/** The views and how changes flow between them. One caller at a time in each lane. */
export class Graph implements ViewHost {
  /** One for each lane. */
  readonly connections: Connection[];
  /** By the id of their plan; each after those that it reads. */
  views = new Map<string, View>();
  catalog: Catalog = new Map();
  /** Counts the times that views may have started anew. */
  generation = 0;
  /** About how many real milliseconds it would take to do the work since the last checkpoint again. */
  unsavedMs = 0;
  readonly #journal: Journal;
  readonly #log: Logger;
  readonly #watchers = new Map<string, Set<Watcher>>();
  readonly #work = new Map<string, ViewWork>();
  readonly #reported = new Map<string, string>();

  #lanes = new Map<string, number>();

  constructor(connections: Connection[], journal: Journal, log: Logger) {
    this.connections = connections;
    this.#journal = journal;
    this.#log = log;
  }

  /** Keeps each view whose plan and sources are the same, unless it is `stale`; restores others from `saved`. */
  install(catalog: Catalog, saved: ReadonlyMap<string, string>, stale: (view: View) => boolean): void {
    const old = this.views;
    const continued = new Set<string>();
    [this.catalog, this.views] = [catalog, new Map()];
    for (const plan of catalog.values()) {
      if (plan.kind !== 'view') continue;
      const id = stateIdOf(plan, this.#journal, this.views);
      const running = old.get(plan.id);
      const sourcesGoOn = plan.sources.every((source) => !this.views.has(source) || continued.has(source));
      const memory: ViewMemory | undefined =
        sourcesGoOn && !running ? (JSON.parse(saved.get(id) ?? 'null') ?? undefined) : undefined;
      const kept = running?.id === id && sourcesGoOn && !stale(running);
      const whole = running?.id === id && running.failure?.doubtful;
      const view = kept
        ? running
        : new View(id, plan, this, memory && this.#isCurrent(plan, memory) ? memory : undefined, whole);
      view.plan = plan;
      if (kept || view.created) continued.add(plan.id);
      this.views.set(plan.id, view);
    }
    this.#lanes = assignLanes(
      [...this.views.values()].map(({ plan }) => plan),
      this.#lanes,
    );
    this.generation += 1;
    for (const [name, view] of old) {
      if (this.views.get(name) === view) continue;
      for (const watcher of this.#watchers.get(name) ?? []) watcher.reset();
    }
  }

  lanesOf(ids: string[]): number[] {
    return ids.flatMap((id) => this.#lanes.get(id) ?? []);
  }

  /** That of a view's lane, which has its TEMP tables. */
  connectionOf(id: string): Connection {
    return this.connections[this.#lanes.get(id) ?? 0] as Connection;
  }

  /** Gives a function that ends the watch. */
  watch(id: string, watcher: Watcher): () => void {
    const watchers = this.#watchers.get(id) ?? new Set();
    this.#watchers.set(id, watchers.add(watcher));
    return () => watchers.delete(watcher);
  }

  /** These views and all that they read, in order. */
  upstream(ids: string[]): View[] {
    const needed = new Set(ids);
    for (const { plan } of [...this.views.values()].reverse()) {
      if (needed.has(plan.id)) for (const source of plan.sources) needed.add(source);
    }
    return [...this.views.values()].filter(({ plan }) => needed.has(plan.id));
  }

  /** Starts failed views anew once their input has changed: the row that they failed on may be gone or mended. */
  retryFailed(ids: string[]): void {
    this.#restart(
      ids,
      ({ plan, failure }) =>
        !!failure && failure.inputs !== this.#progressOf(plan) && performance.now() >= failure.retryAt,
    );
  }

  /** Has views whose failure is doubtful start anew as batches, which settles it. Tells whether there were any. */
  retryDoubtful(ids: string[]): boolean {
    const views = this.#restart(ids, ({ failure }) => !!failure?.doubtful);
    for (const { plan, failure } of views) {
      this.#log.warn(
        `The view "${plan.name}" is recomputed whole from now on. Wrap this in TRY(...) to avoid that: ${failure?.message}`,
      );
    }
    return views.length > 0;
  }

  /** Why a view has no rows to give, if so. */
  errorOf(id: string): string | undefined {
    if (![...this.views.values()].some(({ failure }) => failure)) return undefined;
    const failed = this.upstream([id]).find(({ failure }) => failure);
    if (!failed?.failure) return undefined;
    const { name } = (this.views.get(id) as View).plan;
    return `"${name}" ${failed.plan.id === id ? '' : `reads "${failed.plan.name}", which `}failed: ${failed.failure.message}`;
  }

  /** Does a view's work. If that throws, the view has failed, and no other. */
  attempt(view: View, work: () => Promise<void>): Promise<void> {
    view.turn = this.#attempt(view, work);
    return view.turn;
  }

  async #attempt(view: View, work: () => Promise<void>): Promise<void> {
    if (this.errorOf(view.plan.id)) return;
    const start = performance.now();
    try {
      if (!view.created) await this.#create(view);
      await work();
    } catch (error) {
      const message = messageOf(error)
        .replace(/\n+LINE \d+:[\s\S]*/, '')
        .replace(/ when casting from source column .*/, '');
      const cost = view.cost + performance.now() - start;
      view.failure = {
        message,
        inputs: this.#progressOf(view.plan),
        retryAt: cost > cheapMs ? performance.now() + 10 * cost : 0,
        doubtful: this.#seesPassingRows(view),
      };
      if (view.failure.doubtful) return;
      if (this.#reported.get(view.id) !== message) this.#log.error(`The view "${view.plan.name}" failed: ${message}`);
      this.#reported.set(view.id, message);
    } finally {
      this.workOf(view.plan.id).ms += performance.now() - start - view.readersMs;
      view.readersMs = 0;
    }
    const cost = performance.now() - start;
    view.cost += cost;
    // Small changes cost mostly planning, and a restart takes them all in one batch.
    this.unsavedMs += Math.max(cost - planningMs, cost / 20);
  }

  /** Gives a view its input's rows up to a sequence number. */
  absorb(view: View, input: string, to: number): Promise<void> {
    return this.attempt(view, async () => {
      const from = view.memory.cursors[input] ?? 0;
      const rows = withDiff(this.#journal.input(input).rows({ from, to }), 1);
      await view.absorb(input, { rows, onlyAdds: true, size: to - from });
      view.memory.cursors[input] = to;
    });
  }

  /** Gives a view all rows of a view that it reads. From then on it gets the changes. */
  load(view: View, source: View): Promise<void> {
    return this.attempt(view, async () => {
      await view.absorb(source.plan.id, { rows: withDiff(source.result.rows(), 1), onlyAdds: true });
      view.memory.loaded.push(source.plan.id);
    });
  }

  workOf(id: string): ViewWork {
    const work = this.#work.get(id) ?? {
      starts: 0,
      scoped: 0,
      whole: 0,
      recomputed: 0,
      copied: 0,
      refreshes: 0,
      ms: 0,
    };
    this.#work.set(id, work);
    return work;
  }

  watermarkOf(plan: ViewPlan): number {
    return watermarkOf(this.catalog, plan, (id) => this.#journal.input(id).watermark.value);
  }

  rowsOf(view: View, relation: string): string {
    return (
      this.views.get(relation)?.result.rows() ??
      this.#journal.input(relation).rows({ to: view.memory.cursors[relation] ?? 0 })
    );
  }

  wantsRows(view: View): boolean {
    return (
      this.#readersOf(view).length > 0 ||
      [...(this.#watchers.get(view.plan.id) ?? [])].some((watcher) => watcher.wantsRows())
    );
  }

  async emit(view: View, change: Change | undefined, windows: Range | undefined): Promise<void> {
    if (change?.expiry && windows)
      view.memory.expiredThrough = Math.max(view.memory.expiredThrough ?? -Infinity, windows.to);
    for (const watcher of this.#watchers.get(view.plan.id) ?? []) await watcher.changed(change, windows);
    if (!change) return;
    const start = performance.now();
    for (const reader of this.#readersOf(view)) await this.attempt(reader, () => reader.absorb(view.plan.id, change));
    view.readersMs += performance.now() - start;
  }

  /** Only in the lanes of `ids`, since others may be at work. */
  #restart(ids: string[], due: (view: View) => boolean): View[] {
    const lanes = this.lanesOf(ids);
    const views = [...this.views.values()].filter(
      (view) => due(view) && lanes.includes(this.#lanes.get(view.plan.id) ?? -1),
    );
    if (views.length > 0) this.install(this.catalog, new Map(), (view) => views.includes(view));
    return views;
  }

  #readersOf({ plan }: View): View[] {
    return [...this.views.values()].filter(({ memory, failure }) => !failure && memory.loaded.includes(plan.id));
  }

  /** A join's sides change one at a time, so a row may briefly be padded, or meet a value that is on its way out. */
  #seesPassingRows({ plan, memory }: View): boolean {
    if (memory.whole || plan.recomputedWhole || plan.shape.appendOnly || plan.shape.expiry) return false;
    return this.upstream([plan.id]).some((view) => view.plan.stages.some(({ kind }) => kind === 'join'));
  }

  async #create(view: View): Promise<void> {
    const { plan, memory } = view;
    this.workOf(plan.id).starts += 1;
    await view.create((source) =>
      batchOf(plan.stages, source, (id) => emptyRows((this.catalog.get(id) as RelationPlan).shape)),
    );
    for (const id of plan.inputs) memory.drops[id] = this.#journal.input(id).entry.drops;
    const { store } = this.#journal;
    const frozen = store.manifest.frozen[plan.id];
    if (frozen?.meaning !== plan.meaning) return;
    memory.frozenThrough = frozen.through;
    memory.expiredThrough = frozen.expiredThrough;
    if (frozen.files.length > 0) await view.result.insert(frozenRows(store, plan, frozen.files));
  }

  /** A checkpoint from before a drop by retention needs rows that history no longer has. */
  #isCurrent(plan: ViewPlan, { drops, cursors }: ViewMemory): boolean {
    return plan.inputs.every((id) => {
      const { entry } = this.#journal.input(id);
      return drops[id] === entry.drops && (cursors[id] ?? 0) <= entry.through;
    });
  }

  #progressOf(plan: ViewPlan): string {
    return plan.inputs
      .map((id) => this.#journal.input(id).entry)
      .map(({ through, drops }) => `${through}.${drops}`)
      .join();
  }
}
