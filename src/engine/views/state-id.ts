import { digestOf } from '../../digest.ts';
import type { ViewPlan } from '../../plan/catalog.ts';
import { batchOf } from '../../plan/stages.ts';
import type { Journal } from '../ingest/journal.ts';
import type { View } from './view.ts';

/** Changes when the tables that a plan gets change. */
const stateVersion = 1;

/** Names a view's state. It changes with anything that would make the state wrong. `views` has those that it reads. */
export function stateIdOf(plan: ViewPlan, journal: Journal, views: ReadonlyMap<string, View>): string {
  const { id, stages, meaning, sources, retentionMs, keepsExpired } = plan;
  const sql = stages.map((stage) => batchOf(stages, stage.id, (relation) => relation));
  const read = sources.map((source) => {
    const input = journal.inputs.get(source);
    return input
      ? [input.plan.spec.schema.columns, input.plan.spec.generatedWith, input.entry.erasures]
      : views.get(source)?.id;
  });
  return digestOf([stateVersion, journal.store.manifest.id, id, meaning, stages, sql, read, retentionMs, keepsExpired]);
}
