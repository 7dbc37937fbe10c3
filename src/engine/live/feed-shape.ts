import type { Feed } from '../../delivery/feed.ts';
import { visibleKey } from '../../plan/catalog.ts';
import type { ProjectPlan, QueryPlan } from '../../plan/project.ts';
import type { Shape } from '../../plan/stages.ts';

export const hiddenKey = ['_id'];

const publicColumns = ({ columns }: Shape): Feed['columns'] => columns.map(({ name, type }) => ({ name, type }));

/** The axis by which sinks divide a relation, and SQL for a row's place along it. */
export function axisOf({ window, arrival, appendOnly, sequence }: Shape): { axis: Feed['axis']; at: string } {
  if (window) return { axis: 'window', at: window.fields.at };
  if (appendOnly && sequence) return { axis: 'arrival', at: sequence };
  return arrival[0] ? { axis: 'event', at: `coalesce(${arrival[0]}, 0)` } : { axis: 'none', at: '0::BIGINT' };
}

export function feedShapeOf({ catalog, queries }: ProjectPlan, id: string): Pick<Feed, 'columns' | 'key' | 'axis'> {
  const shape = catalog.get(id)?.shape;
  if (shape) return { columns: publicColumns(shape), key: visibleKey(shape) ?? hiddenKey, axis: axisOf(shape).axis };
  const { columns, oneRow } = queries.get(id) as QueryPlan;
  return { columns, key: oneRow ? [] : hiddenKey, axis: 'none' };
}
