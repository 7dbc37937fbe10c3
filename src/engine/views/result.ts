import type { Range } from '../../delivery/feed.ts';
import type { Layout } from '../../plan/stages.ts';
import { listOf } from '../../plan/stages.ts';
import { type NodeHost, withDiff } from './node.ts';
import { fewKeys, netChange, type Table } from './table.ts';

export function resultTable(host: NodeHost, { hashed, at }: Layout): Table {
  return host.table('result', hashed, hashed.length > 0 ? { before: at } : {});
}

/** Makes `fresh` the rows of a result where `scope` holds, and passes on the difference. */
export async function replaceScope(
  host: NodeHost,
  result: Table,
  { fields, key }: Layout,
  scope: { where: string; fresh: string; windows?: Range; empty: boolean },
): Promise<void> {
  const { where, fresh, windows, empty } = scope;
  if (empty || !host.wantsRows()) {
    const removed = empty ? 0 : await result.delete(where);
    const inserted = await result.insert(fresh);
    host.work.recomputed += inserted;
    const rows = withDiff(result.rows(`__run = ${result.facts.run}`), 1);
    if (removed + inserted > 0) await host.emit(empty ? { rows, onlyAdds: true, size: inserted } : undefined, windows);
    return result.tidy(inserted < fewKeys);
  }
  const delta = host.temporary('delta');
  const changes = `${withDiff(fresh, 1)} UNION ALL ${withDiff(result.rows(where), -1)}`;
  const count = await host.connection.fill(delta, netChange(fields, changes));
  host.work.recomputed += count;
  if (count === 0) return;
  const removed = await result.deleteKeys(key, `FROM ${delta} WHERE _diff < 0`, where);
  if (removed < count) await result.insert(`SELECT ${listOf(fields)} FROM ${delta} WHERE _diff > 0`);
  await host.emit({ rows: `FROM ${delta}`, onlyAdds: removed === 0, size: count }, windows);
  await host.connection.release(delta, count);
  await result.tidy(count < 2 * fewKeys);
}
