import { FreshetError } from '../../error.ts';
import { type Catalog, lookUpRelation, type RelationPlan } from '../../plan/catalog.ts';
import type { TimeRange } from '../../plan/time-ranges.ts';
import { newestFixedEnd } from '../../plan/windows.ts';
import type { Input } from '../ingest/input.ts';
import type { Journal } from '../ingest/journal.ts';
import type { Graph } from './graph.ts';
import type { View } from './view.ts';
import { watermarkOf } from './watermarks.ts';

/** SQL for the time, in epoch milliseconds, by which a view's row expires. */
export function expiryTime({ shape }: RelationPlan): string {
  return shape.window ? shape.window.fields.at : `coalesce(epoch_ms(${shape.time?.field}), ${Number.MAX_SAFE_INTEGER})`;
}

/** The relations at one moment, as SQL over their stored fields. */
export class Snapshot {
  readonly catalog: Catalog;
  readonly #views: ReadonlyMap<string, View>;
  readonly #errorOf: (id: string) => string | undefined;
  readonly #inputs: ReadonlyMap<string, Pick<Input, 'rows' | 'entry'>>;
  readonly #targets: ReadonlyMap<string, number>;
  readonly #watermarks: ReadonlyMap<string, number>;

  constructor(
    graph: Graph,
    journal: Journal,
    targets: ReadonlyMap<string, number>,
    watermarks: ReadonlyMap<string, number>,
  ) {
    this.catalog = graph.catalog;
    this.#views = graph.views;
    this.#errorOf = (id) => graph.errorOf(id);
    this.#inputs = new Map([...journal.inputs].map(([id, input]) => [id, input.copy()]));
    this.#targets = targets;
    this.#watermarks = watermarks;
  }

  /** In the views' lane. Throws if one of them has failed or is gone. */
  require(ids: string[]): void {
    for (const id of ids) {
      const error = this.#errorOf(this.plan(id).id);
      const hint = 'Where a value may not fit, wrap the expression in TRY(...), which gives NULL instead.';
      if (error) throw new FreshetError('failed', error, { hint });
    }
  }

  plan(id: string): RelationPlan {
    return this.catalog.get(id) ?? lookUpRelation(this.catalog, { name: id, position: undefined });
  }

  view(id: string): View | undefined {
    return this.#views.get(id);
  }

  watermark(id: string): number {
    return watermarkOf(this.catalog, this.plan(id), (input) => this.#watermarks.get(input));
  }

  /** A view's rows have expired up to this time. */
  cutoff(id: string): number {
    const plan = this.plan(id);
    if (plan.kind !== 'view' || plan.retentionMs === undefined) return -Infinity;
    return Math.max(this.watermark(id) - plan.retentionMs, this.view(id)?.memory.goneThrough ?? -Infinity);
  }

  /** A condition for the rows of a view that have not expired. With fixed windows, it changes only when one does. */
  unexpired(id: string): string | undefined {
    const [plan, cutoff] = [this.plan(id), this.cutoff(id)];
    const spec = plan.shape.window?.spec;
    if (!Number.isFinite(cutoff)) return undefined;
    return `${expiryTime(plan)} > ${spec?.kind === 'fixed' ? newestFixedEnd(spec, cutoff) : cutoff}`;
  }

  /** The rows that a read shows. `from` is a sequence number, for a relation that has them. */
  rows(id: string, time?: TimeRange, from?: number): string {
    const input = this.#inputs.get(id);
    if (input) return input.rows({ from, to: this.#targets.get(id) ?? 0, time });
    const conditions = [this.unexpired(id), from && `${this.plan(id).shape.sequence} >= ${from}`];
    return this.stored(id, conditions.filter(Boolean).join(' AND ') || 'true');
  }

  /** Expired rows too, while they are still there. `from` spares reading an input's earlier files. */
  stored(id: string, where = 'true', from = 0): string {
    const input = this.#inputs.get(id);
    return input
      ? `FROM (${input.rows({ from, to: this.#targets.get(id) ?? 0 })}) WHERE ${where}`
      : (this.#views.get(id) as View).result.rows(where);
  }

  /** The rows of a view that may have the same hashed fields as one of `rows`. */
  near(id: string, rows: string, fields: string[]): string {
    const { result } = this.#views.get(id) as View;
    return result.rows(result.near(rows, fields));
  }

  /** The first sequence number of an input that this snapshot does not have. */
  through(input: string): number {
    return this.#targets.get(input) ?? 0;
  }

  /** Grows whenever retention or `delete` takes rows from an input. */
  removals(input: string): number {
    const { drops = 0, erasures = 0 } = this.#inputs.get(input)?.entry ?? {};
    return drops + erasures;
  }

  droppedThrough(input: string): number {
    return this.#inputs.get(input)?.entry.droppedThrough ?? -Infinity;
  }
}
