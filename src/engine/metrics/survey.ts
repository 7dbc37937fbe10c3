import type { ViewWork } from '../../api.ts';
import type { RelationPlan } from '../../plan/catalog.ts';
import { inputIdOf, metricsId } from '../../plan/inputs.ts';
import { watermarkType } from '../../plan/query.ts';
import { identifier } from '../../sql/quote.ts';
import type { Core } from '../core.ts';
import type { Sinks } from '../live/sinks.ts';
import { watermarkOf } from '../views/watermarks.ts';
import { sinkPart, sumOf, type Tally, type Uncounted } from './meters.ts';
import type { Measured, Sample } from './sample.ts';

/** Goes over every part of a project, and finds what each has done since the last time. */
export class Survey {
  readonly #core: Core;
  readonly #sinks: Sinks;
  readonly #viewWork = new Map<string, ViewWork>();
  #cpu = process.cpuUsage();
  #last: number;

  /** What was done before this is in no sample. */
  constructor(core: Core, sinks: Sinks) {
    this.#core = core;
    this.#sinks = sinks;
    this.#last = core.clock.now();
    core.meters.take();
    this.#views();
  }

  async take(): Promise<Sample> {
    const [from, to] = [this.#last, this.#core.clock.now()];
    this.#last = to;
    const { tallies, uncounted } = this.#core.meters.take();
    const inputs = this.#inputs(tallies);
    const parts = [...inputs.values(), ...this.#views(), ...this.#sinksOf(tallies, to), this.#process()];
    for (const rows of uncounted) {
      const tally = inputs.get(rows.input)?.tally;
      if (tally) tally.late += await this.#countLate(rows);
    }
    return { from, to, parts: new Map(parts.map((part) => [`${part.kind} ${part.name}`, part])) };
  }

  #inputs(tallies: ReadonlyMap<string, Tally>): Map<string, Measured> {
    const { blueprint, journal, views } = this.#core;
    const measured = blueprint.project.inputs.flatMap(({ name, kind, source }): [string, Measured][] => {
      const input = journal.inputs.get(inputIdOf({ name, kind }));
      // It is missing in the midst of an edit.
      if (!input) return [];
      const { bytesRead = 0, bytesTotal = 0, error } = (source && input.source) ?? {};
      const part: Measured = {
        ...{ kind, name, tally: sumOf(tallies.get(input.plan.id)) },
        watermark: this.#watermarkOf(input.plan),
        source: source && { backlogBytes: Math.max(bytesTotal - bytesRead, 0) },
        error: error ?? views.graph.errorOf(name.toLowerCase()),
      };
      return [[input.plan.id, part]];
    });
    return new Map(measured);
  }

  #views(): Measured[] {
    const { blueprint, views } = this.#core;
    return blueprint.project.views.map(({ name }) => {
      const plan = blueprint.catalog.get(name.toLowerCase()) as RelationPlan;
      const [before, now] = [this.#viewWork.get(plan.id), { ...views.graph.workOf(plan.id) }];
      this.#viewWork.set(plan.id, now);
      const since = (count: keyof ViewWork): number => now[count] - (before?.[count] ?? 0);
      return {
        ...{ kind: 'view', name, echo: this.#readsMetrics(plan.id) },
        tally: sumOf({ rows: since('recomputed'), steps: since('refreshes'), workMs: since('ms') }),
        watermark: this.#watermarkOf(plan),
        error: views.graph.errorOf(plan.id),
      };
    });
  }

  #sinksOf(tallies: ReadonlyMap<string, Tally>, now: number): Measured[] {
    return this.#sinks.describe().map(({ name, from, error }) => {
      const since = this.#sinks.waitingSince(name);
      const tally = sumOf(tallies.get(sinkPart(name)), since === undefined ? {} : { lagMs: now - since });
      return { kind: 'sink', name, tally, error, echo: this.#readsMetrics(from.toLowerCase()) };
    });
  }

  #process(): Measured {
    const [before, now] = [this.#cpu, process.cpuUsage()];
    this.#cpu = now;
    const workMs = (now.user + now.system - before.user - before.system) / 1000;
    return { kind: 'process', name: 'freshet', tally: sumOf({ workMs }), memoryBytes: process.memoryUsage.rss() };
  }

  #readsMetrics(id: string): boolean {
    const { catalog, queries } = this.#core.blueprint;
    return (queries.get(id)?.sources ?? [id]).some((source) => catalog.get(source)?.inputs.includes(metricsId));
  }

  /** As an instant, though that of a TIMESTAMP column is kept in local time. */
  #watermarkOf(plan: RelationPlan): number | undefined {
    const { blueprint, journal, clock } = this.#core;
    if (!watermarkType(blueprint.catalog, plan)) return undefined;
    const now = clock.now();
    return watermarkOf(blueprint.catalog, plan, (id) => {
      const watermark = journal.inputs.get(id)?.watermark;
      return watermark && watermark.value - (watermark.scale(now) - now);
    });
  }

  #countLate({ input: id, from, to, watermark }: Uncounted): Promise<number> {
    const { journal, views } = this.#core;
    return views.read([id], async (_snapshot, connection) => {
      const input = journal.inputs.get(id);
      if (!input?.plan.spec.watermark) return 0;
      const time = `epoch_us(${identifier(input.plan.spec.watermark.column)})`;
      const counting = `SELECT count(*)::DOUBLE AS late FROM (${input.rows({ from, to })}) WHERE ${time} < ${watermark * 1000}`;
      return (await connection.row<{ late: number }>(counting)).late;
    });
  }
}
