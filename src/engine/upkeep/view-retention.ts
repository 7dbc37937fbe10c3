import type { ViewPlan } from '../../plan/catalog.ts';
import type { Core } from '../core.ts';
import { axisOf } from '../live/feed-shape.ts';
import { withDiff } from '../views/node.ts';
import { expiryTime } from '../views/snapshot.ts';
import type { View } from '../views/view.ts';

/**
 * Reads hide expired rows by themselves. This frees their room, once the view's sinks have had them. Rows stay
 * where a later change needs them: under other views, and as the latest row of a key.
 */
export async function expireView({ views }: Core, plan: ViewPlan, deliveredThrough: number): Promise<void> {
  const { axis, at } = axisOf(plan.shape);
  if (plan.keepsExpired || axis === 'none' || deliveredThrough === -Infinity) return;
  const { hasSinks } = plan;
  // A union or a join can gain a row at any place, so no stretch of it can be closed to its sinks.
  if (hasSinks && axis === 'event') return;
  await views.current([plan.id], async (snapshot) => {
    const view = snapshot.view(plan.id) as View;
    const cutoff = snapshot.cutoff(plan.id);
    if (!Number.isFinite(cutoff)) return;
    // Sinks never look at this stretch again, so it must hold no live row.
    const live = view.result.rows(`${expiryTime(plan)} > ${cutoff}`);
    const prefix =
      plan.shape.window || !hasSinks
        ? ''
        : ` AND ${at} < (SELECT coalesce(min(${at}), ${Number.MAX_SAFE_INTEGER}) FROM (${live}))`;
    const old = `${expiryTime(plan)} <= ${cutoff} AND ${at} <= ${Math.min(deliveredThrough, Number.MAX_SAFE_INTEGER)}${prefix}`;
    await views.graph.attempt(view, async () => {
      const rows = view.result.rows(old);
      const { last } = await views.graph
        .connectionOf(plan.id)
        .row<{ last: number | null }>(`SELECT max(${at})::DOUBLE AS last FROM (${rows})`);
      if (last === null) return;
      view.memory.goneThrough = cutoff;
      await views.graph.emit(
        view,
        { rows: withDiff(rows, -1), onlyAdds: false, expiry: true },
        { from: -Infinity, to: last },
      );
      await view.result.delete(old);
      await view.result.tidy(false);
      await view.nodes.at(-1)?.forgo?.(cutoff);
    });
  });
}
