// How each part of a project stands, and what it has done.

import type { Measurement, ViewWork } from '../../api.ts';
import type { RelationPlan } from '../../plan/catalog.ts';
import { inputIdOf, metricsId } from '../../plan/inputs.ts';
import { derivesFrom, revealsRejects } from '../../plan/origins.ts';
import { watermarkType } from '../../plan/query.ts';
import type { Core } from '../core.ts';
import type { Sinks } from '../live/sinks.ts';
import { watermarkOf } from '../views/watermarks.ts';
import { sinkPart, sumOf, type Tally } from './meters.ts';
import { countsOf, errorOf, type Measured } from './sample.ts';

/** What was done in some stretch of time. */
export interface Done {
  /** By what `Meters` calls a part. */
  tallies: ReadonlyMap<string, Tally>;
  /** What each view, by its id, had done when it began. */
  viewsBefore?: ReadonlyMap<string, ViewWork>;
  cpuMs: number;
}

export function partsOf(core: Core, sinks: Sinks, done: Done): Measured[] {
  const memoryBytes = process.memoryUsage.rss();
  return [
    ...inputs(core, done),
    ...views(core, done),
    ...sinksOf(core, sinks, done),
    { kind: 'process', name: 'freshet', tally: sumOf({ workMs: done.cpuMs }), memoryBytes },
  ];
}

/** Since the project was opened. */
export function measure(core: Core, sinks: Sinks): Measurement[] {
  return partsOf(core, sinks, { tallies: core.meters.totals(), cpuMs: processorMs() }).map((part) => ({
    ...{ kind: part.kind, name: part.name, ...countsOf(part), workMs: part.tally.workMs },
    lagMs: part.kind === 'view' ? undefined : (part.tally.lagMs ?? 0),
    watermark: Number.isFinite(part.watermark) ? part.watermark : undefined,
    backlogBytes: part.source?.backlogBytes,
    memoryBytes: part.memoryBytes,
    failing: errorOf(part) !== undefined,
  }));
}

export function processorMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

function inputs(core: Core, { tallies }: Done): Measured[] {
  const { blueprint, journal, views } = core;
  return blueprint.project.inputs.flatMap(({ name, kind, source }) => {
    const input = journal.inputs.get(inputIdOf({ name, kind }));
    // It is missing in the midst of an edit.
    if (!input) return [];
    const { bytesRead = 0, bytesTotal = 0, error } = (source && input.source) ?? {};
    return {
      ...{ kind, name, tally: sumOf(tallies.get(input.plan.id)) },
      watermark: instantWatermark(core, input.plan),
      source: source && { backlogBytes: Math.max(bytesTotal - bytesRead, 0) },
      error: error ?? views.graph.errorOf(name.toLowerCase()),
    };
  });
}

function views(core: Core, { viewsBefore }: Done): Measured[] {
  const { graph } = core.views;
  return core.blueprint.project.views.map(({ name }) => {
    const plan = core.blueprint.catalog.get(name.toLowerCase()) as RelationPlan;
    const since = (count: keyof ViewWork): number =>
      graph.workOf(plan.id)[count] - (viewsBefore?.get(plan.id)?.[count] ?? 0);
    return {
      ...{ kind: 'view', name, ...readsOf(core, plan.id) },
      tally: sumOf({ rows: since('recomputed') + since('copied'), steps: since('refreshes'), workMs: since('ms') }),
      watermark: instantWatermark(core, plan),
      error: graph.errorOf(plan.id),
    };
  });
}

function sinksOf(core: Core, sinks: Sinks, { tallies }: Done): Measured[] {
  return sinks.describe().map(({ name, from, error }) => {
    const since = sinks.waitingSince(name);
    const tally = sumOf(tallies.get(sinkPart(name)), since === undefined ? {} : { lagMs: core.clock.now() - since });
    return { kind: 'sink', name, tally, error, ...readsOf(core, from) };
  });
}

function readsOf({ blueprint }: Core, name: string): Pick<Measured, 'echo' | 'readsRejects'> {
  return { echo: derivesFrom(blueprint, name, metricsId), readsRejects: revealsRejects(blueprint, name) };
}

/** That of a TIMESTAMP column is kept in local time. */
function instantWatermark({ blueprint, journal, clock }: Core, plan: RelationPlan): number | undefined {
  if (!watermarkType(blueprint.catalog, plan)) return undefined;
  const now = clock.now();
  return watermarkOf(blueprint.catalog, plan, (id) => {
    const watermark = journal.inputs.get(id)?.watermark;
    return watermark && watermark.value - (watermark.scale(now) - now);
  });
}
