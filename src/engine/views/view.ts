import type { ViewWork } from '../../api.ts';
import type { Range } from '../../delivery/feed.ts';
import type { ViewPlan } from '../../plan/catalog.ts';
import { batchOf, type CopyStage, listOf, type Stage, type WholeStage } from '../../plan/stages.ts';
import type { Connection } from '../../sql/database.ts';
import { CopyNode } from './copy-node.ts';
import { JoinNode } from './join-node.ts';
import type { Change, Node, NodeHost } from './node.ts';
import { ScopeNode } from './scope-node.ts';
import { newTableFacts, Table, type TableFacts } from './table.ts';
import { WholeNode } from './whole-node.ts';

/** All that a view knows besides its tables. */
export interface ViewMemory {
  /** For each input that it reads, the first sequence number that it has not absorbed. */
  cursors: Record<string, number>;
  /** For each such input, how many of its drops by retention it has followed. */
  drops: Record<string, number>;
  /** The views whose rows it has, and whose changes it gets from then on. */
  loaded: string[];
  frozenThrough?: number;
  /** Rows up to this window end or sequence number may have been removed by retention. */
  expiredThrough?: number;
  /** Rows that expire by this time may be missing, so they stay hidden even if a restart sets the watermark back. */
  goneThrough?: number;
  /** It is recomputed whole, since its stages threw on rows that its result never has. */
  whole?: boolean;
  tables: Record<string, TableFacts>;
  nodes: Record<string, object>;
}

export interface ViewHost {
  connectionOf(id: string): Connection;
  workOf(id: string): ViewWork;
  watermarkOf(plan: ViewPlan): number;
  rowsOf(view: View, relation: string): string;
  wantsRows(view: View): boolean;
  emit(view: View, change: Change | undefined, windows: Range | undefined): Promise<void>;
}

export interface Failure {
  message: string;
  /** How far the inputs had come. The view is tried again only once they have changed. */
  inputs: string;
  retryAt: number;
  /** The rows that it failed on may be ones that a join gave only while its sides were changing. */
  doubtful: boolean;
}

/** A view's nodes, wired in the order of its stages. */
export class View {
  readonly id: string;
  plan: ViewPlan;
  readonly memory: ViewMemory;
  readonly nodes: Node[];
  /** Its tables exist. */
  created: boolean;
  /** It may have absorbed changes that its result does not show yet. */
  dirty = true;
  failure: Failure | undefined;
  /** Real milliseconds of work since it was created. */
  cost = 0;
  /** How much of the work under way was that of the views that read it. */
  readersMs = 0;
  /** Stands for its latest work, and resolves when that has ended. */
  turn: Promise<void> = Promise.resolve();
  readonly #work: ViewWork;

  constructor(id: string, plan: ViewPlan, host: ViewHost, saved: ViewMemory | undefined, whole = false) {
    this.id = id;
    this.plan = plan;
    this.#work = host.workOf(plan.id);
    this.created = !!saved;
    this.memory = saved ?? { cursors: {}, drops: {}, loaded: [], tables: {}, nodes: {}, whole };
    const stages = this.memory.whole ? [asWhole(plan)] : plan.stages;
    this.nodes = stages.map((stage, index) =>
      nodeFor(stage, this.#hostOf(host, stage, index, index === stages.length - 1)),
    );
  }

  get result(): Table {
    return this.nodes.at(-1)?.result as Table;
  }

  /** `empty` gives a SELECT without rows for a relation or a stage. */
  async create(empty: (source: string) => string): Promise<void> {
    for (const node of this.nodes) await node.create(empty);
    this.created = true;
  }

  async absorb(source: string, change: Change): Promise<void> {
    // Its windows over expiring rows are frozen instead.
    if (change.expiry && this.plan.shape.expiry?.effect === 'windows') return;
    this.dirty = true;
    for (const node of this.nodes) await node.absorb(source, change);
  }

  async refresh(): Promise<void> {
    for (const node of this.nodes) await node.refresh();
    this.dirty = false;
    this.#work.refreshes += 1;
  }

  #forgoExpired(host: ViewHost): number {
    const { retentionMs, keepsExpired, hasSinks, shape } = this.plan;
    if (retentionMs === undefined || keepsExpired || hasSinks || shape.expiry || !shape.window) return -Infinity;
    const cutoff = Math.max(host.watermarkOf(this.plan) - retentionMs, this.memory.goneThrough ?? -Infinity);
    if (Number.isFinite(cutoff)) this.memory.goneThrough = cutoff;
    return cutoff;
  }

  #hostOf(host: ViewHost, stage: Stage, index: number, last: boolean): NodeHost {
    const connection = (): Connection => host.connectionOf(this.plan.id);
    const { tables, nodes } = this.memory;
    const nameOf = (role: string): string => `v${this.id}_${index}_${role}`;
    return {
      get connection() {
        return connection();
      },
      work: this.#work,
      table(role, hashed, order) {
        const facts = tables[nameOf(role)] ?? newTableFacts();
        tables[nameOf(role)] = facts;
        return new Table(connection, `state.${nameOf(role)}`, facts, hashed, order);
      },
      temporary: nameOf,
      memory<T extends object>(initial: T): T {
        nodes[stage.id] ??= initial;
        return nodes[stage.id] as T;
      },
      wantsRows: () => !last || host.wantsRows(this),
      emit: (change, windows) => (last ? host.emit(this, change, windows) : this.absorb(stage.id, change as Change)),
      frozenThrough: () => this.memory.frozenThrough ?? -Infinity,
      forgoExpired: () => (last ? this.#forgoExpired(host) : -Infinity),
      rowsOf: (relation) => host.rowsOf(this, relation),
    };
  }
}

function asWhole({ stages, sources }: ViewPlan): WholeStage {
  const { id, output } = stages.at(-1) as CopyStage;
  const body: WholeStage['body'] = (rowsOf) => `SELECT ${listOf(output.fields)} FROM (${batchOf(stages, id, rowsOf)})`;
  return { kind: 'whole', id, relations: sources, body, output };
}

function nodeFor(stage: Stage, host: NodeHost): Node {
  switch (stage.kind) {
    case 'scope':
      return new ScopeNode(stage, host);
    case 'whole':
      return new WholeNode(stage, host);
    case 'join':
      return new JoinNode(stage, host);
    case 'copy':
      return new CopyNode(stage, host);
  }
}
