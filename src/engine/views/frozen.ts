// Frozen windows are users' data, so their files name columns as users do and not by the planner's fields.
import type { ViewPlan } from '../../plan/catalog.ts';
import type { Column, Connection } from '../../sql/database.ts';
import { identifier } from '../../sql/quote.ts';
import type { FrozenEntry } from '../../storage/manifest.ts';
import { draftParquet, readParquet, storable } from '../../storage/parquet.ts';
import type { Store } from '../../storage/store.ts';

function frozenColumns({ shape }: ViewPlan): (Column & { field: string })[] {
  let hidden = 0;
  return Object.entries(shape.types).map(([field, type]) => {
    const shown = shape.columns.find((column) => column.field === field)?.name;
    const name = field === shape.window?.fields.at ? '_at' : (shown ?? `__hidden${hidden++}`);
    return { name, type, field };
  });
}

/** A SELECT of the view's stored fields. */
export function frozenRows(store: Store, plan: ViewPlan, files: FrozenEntry['files']): string {
  const list = frozenColumns(plan).map(({ name, type, field }) => `${identifier(name)}::${type} AS ${field}`);
  return `SELECT ${list.join(', ')} FROM ${readParquet(files.map(({ path }) => store.path(path)))}`;
}

export async function writeFrozen(
  connection: Connection,
  store: Store,
  plan: ViewPlan,
  rows: string,
  through: number,
): Promise<FrozenEntry['files']> {
  const columns = frozenColumns(plan);
  const named = `SELECT ${columns.map(({ name, field }) => `${field} AS ${identifier(name)}`).join(', ')} FROM (${rows})`;
  const path = await store.newFile('frozen', plan.id, Math.max(through, 0));
  const { rows: count, publish } = await draftParquet(
    connection,
    `SELECT ${storable(columns)} FROM (${named})`,
    store.path(path),
  );
  if (count === 0) return [];
  await publish(store.path(path));
  return [{ path, rows: count, through }];
}
