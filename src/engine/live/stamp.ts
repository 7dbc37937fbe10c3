import type { RelationPlan } from '../../plan/catalog.ts';
import { newestFixedEnd } from '../../plan/windows.ts';
import { type Core, momentOf } from '../core.ts';
import { clockStepMs, type Reading } from '../reading.ts';

/** A text that changes whenever the rows of a reading may have. It costs no query. */
export function stampOf(core: Core, { ids, timing }: Pick<Reading, 'ids' | 'timing'>): string {
  const { now, watermarkOf } = momentOf(core);
  const relations = ids.flatMap((id) => core.blueprint.catalog.get(id) ?? []);
  const passed = ({ shape: { window } }: RelationPlan, time: number): number =>
    window?.spec.kind === 'fixed' ? newestFixedEnd(window.spec, time) : Math.floor(time / clockStepMs);
  return [
    core.views.graph.generation,
    relations
      .flatMap(({ inputs }) => inputs)
      .map((id) => core.journal.inputs.get(id)?.entry)
      .map((entry) => `${entry?.through}.${entry?.drops}.${entry?.erasures}`),
    relations.map((plan) =>
      plan.kind === 'view' && plan.retentionMs !== undefined ? passed(plan, watermarkOf(plan) - plan.retentionMs) : '',
    ),
    timing.closings.map((plan) => passed(plan, watermarkOf(plan))),
    timing.watermarks.map((plan) => Math.floor(watermarkOf(plan) / clockStepMs)),
    timing.clockMs.map((step) => Math.floor(now / step)),
  ].join();
}
