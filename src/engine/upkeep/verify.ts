import type { Verdict } from '../../api.ts';
import { messageOf } from '../../error.ts';
import type { ViewPlan } from '../../plan/catalog.ts';
import { visibleRows } from '../../plan/compile.ts';
import { batchOf, type Stage } from '../../plan/stages.ts';
import { identifier } from '../../sql/quote.ts';
import type { Core } from '../core.ts';
import { expiryTime, type Snapshot } from '../views/snapshot.ts';

/** Compares each view and table with its batch answer. Frozen and expired rows are left as they stand. */
export async function verify({ blueprint, views }: Core): Promise<Verdict[]> {
  const verdicts: Verdict[] = [];
  for (const plan of blueprint.catalog.values()) {
    if (plan.kind !== 'view' || plan.id !== plan.id.toLowerCase()) continue;
    const counts = await views
      .read([plan.id], (snapshot, connection) => connection.row<Omit<Verdict, 'view'>>(comparison(plan, snapshot)))
      .catch((error: unknown) => ({ rows: 0, missing: 0, extra: 0, error: messageOf(error) }));
    verdicts.push({ view: plan.name, ...counts });
  }
  return verdicts;
}

function comparison(plan: ViewPlan, snapshot: Snapshot): string {
  const { id, shape, stages } = plan;
  const batch = batchOf(stages, (stages.at(-1) as Stage).id, (source) => snapshot.stored(source));
  const after = Math.max(snapshot.cutoff(id), snapshot.view(id)?.memory.frozenThrough ?? -Infinity);
  const live = (rows: string): string =>
    visibleRows(shape, Number.isFinite(after) ? `FROM (${rows}) WHERE ${expiryTime(plan)} > ${after}` : rows);
  // Sums of floats and approximate quantiles depend on the order of their rows.
  const approximate = /approx_quantile|reservoir_quantile|approx_top_k/.test(batch);
  const alike = shape.columns.map(({ name, type }) => {
    const [a, b] = ['a', 'b'].map((side) => `${side}.${identifier(name)}`);
    const tolerance =
      approximate && /INT(EGER)?$|^(DOUBLE|FLOAT|DECIMAL.*\))$/.test(type) ? 0.1 : { DOUBLE: 1e-9, FLOAT: 1e-5 }[type];
    const near = ` OR abs(${a}::DOUBLE - ${b}) <= ${tolerance} * greatest(abs(${a}), abs(${b}), 1)`;
    return `(${a} IS NOT DISTINCT FROM ${b}${tolerance ? near : ''})`;
  });
  const unmatched = (rows: string, others: string): string =>
    `(SELECT count(*)::DOUBLE FROM ${rows} AS a ANTI JOIN ${others} AS b ON ${alike.join(' AND ')})`;
  return `WITH batch AS MATERIALIZED (${live(batch)}), held AS NOT MATERIALIZED (${live(snapshot.stored(id))}),
      only_batch AS MATERIALIZED (FROM batch EXCEPT ALL FROM held), only_held AS MATERIALIZED (FROM held EXCEPT ALL FROM batch)
    SELECT rows, greatest(${unmatched('only_batch', 'only_held')}, expected - rows) AS missing,
      greatest(${unmatched('only_held', 'only_batch')}, rows - expected) AS extra
    FROM (SELECT count(*)::DOUBLE AS rows FROM held), (SELECT count(*) AS expected FROM batch)`;
}
