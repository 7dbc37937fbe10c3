import type { ReadOptions } from '../../api.ts';
import { type RelationPlan, rowId } from '../../plan/catalog.ts';
import { visibleRows } from '../../plan/compile.ts';
import type { Connection } from '../../sql/database.ts';
import type { Core } from '../core.ts';
import { type NamedReading, readingOf } from '../reading.ts';
import { joinRows } from '../results.ts';
import { withDiff } from '../views/node.ts';
import { ChangeBuffer } from './change-buffer.ts';
import { changeOf, encodings, snapshotOf, type Tracker, type Update } from './tracker.ts';

const allOf = (conditions: string[]): string => conditions.join(' AND ') || 'true';

/** Follows a view by its own changes, so that the work does not grow with the view. */
export function trackView(core: Core, name: string, options: ReadOptions): Tracker {
  const { views } = core;
  const buffer = new ChangeBuffer(() => views.graph.connectionOf(name));
  const unwatch = views.graph.watch(name, {
    wantsRows: () => buffer.whole,
    changed: (change) => buffer.add(change),
    reset: () => {
      buffer.whole = false;
    },
  });
  /** The conditions that move with time, as they were when rows were last shown. */
  let shown: string[] = [];
  return {
    poll: (wantsSnapshot) =>
      views.current([name], async (snapshot) => {
        snapshot.require([name]);
        const reading = await readingOf(core, name, options);
        const [plan, connection] = [snapshot.plan(name), views.graph.connectionOf(name)];
        const { where, since } = reading.selection;
        const update: Update = { reading, anew: !buffer.whole };
        const [buffered, before] = [buffer.take(), shown];
        shown = [snapshot.unexpired(name) ?? [], since ?? []].flat();
        buffer.whole = false;
        const crossing = (from: string[], to: string[], diff: number): string =>
          withDiff(snapshot.stored(name, allOf([...where, ...from, `NOT (${allOf(to)})`])), diff);
        const moved = allOf(before) === allOf(shown) ? [] : [crossing(before, shown, -1), crossing(shown, before, 1)];
        const parts = [...(buffered ? [`FROM (${buffered}) WHERE ${allOf([...where, ...before])}`] : []), ...moved];
        if (!update.anew && parts.length > 0) {
          const onlyAdds = plan.shape.appendOnly && !plan.shape.expiry && shown.length === 0;
          update.change = await encodeChange(connection, plan, reading, parts, onlyAdds);
        }
        if (update.anew || wantsSnapshot) {
          const { row, hidden } = encodings(reading);
          update.snapshot = snapshotOf(reading, (await joinRows(connection, reading.rows(snapshot, hidden), row)).text);
        }
        buffer.whole = true;
        return update;
      }),
    close() {
      unwatch();
      return views.exclusive(() => buffer.drop(), [name]);
    },
  };
}

/** `parts` select stored rows with their `_diff`. */
async function encodeChange(
  connection: Connection,
  { shape }: RelationPlan,
  reading: NamedReading,
  parts: string[],
  onlyAdds: boolean,
): Promise<string | undefined> {
  const { row, key, hidden } = encodings(reading);
  const changes = parts.map((part) => `(${part})`).join(' UNION ALL BY NAME ');
  const more = ['_diff', ...(hidden ? [`${rowId(shape)} AS _id`] : [])];
  const shown = visibleRows({ columns: reading.selection.picked }, changes, more);
  // A key is removed if a row of it has gone and none has come.
  const net = `SELECT ${key} AS __key, ${row} AS __row, sum(_diff) AS __net FROM (${shown}) GROUP BY 1, 2 HAVING __net <> 0`;
  const { upsert, remove } = await connection.row<{ upsert: string | null; remove: string | null }>(
    onlyAdds
      ? `SELECT string_agg(${row}, ',') AS upsert FROM (${shown})`
      : `SELECT string_agg(__new, ',') AS upsert, string_agg(CASE WHEN __new IS NULL THEN __key END, ',') AS remove
         FROM (SELECT __key, any_value(CASE WHEN __net > 0 THEN __row END) AS __new FROM (${net}) GROUP BY __key)`,
  );
  return changeOf(upsert ?? '', remove ?? '');
}
