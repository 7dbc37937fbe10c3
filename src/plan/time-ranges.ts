// Finds the event times that a query can read from a stream, so that other history files are never opened.
import { conjuncts, objectsIn, type QueryNode, readings, type SelectNode, type TableRef } from '../sql/ast.ts';
import type { Syntax } from '../sql/syntax.ts';
import type { RelationPlan } from './catalog.ts';
import { sameName } from './names.ts';
import { referenceIndex, type WindowRef } from './references.ts';
import { longestWindowMs } from './windows.ts';

/** Epoch milliseconds, both included. */
export interface TimeRange {
  from: number;
  to: number;
}

/** By the index of the reference. */
export async function timeRanges(
  root: QueryNode,
  relations: (RelationPlan | undefined)[],
  syntax: Syntax,
): Promise<Map<number, TimeRange>> {
  const ranges = new Map<number, TimeRange>();
  for (const object of objectsIn(root)) {
    if (object.type !== 'SELECT_NODE') continue;
    const { from_table: from, where_clause } = object as unknown as SelectNode;
    for (const table of filteredTables(from)) {
      const window = table.type === 'WINDOW' ? (table as WindowRef) : undefined;
      const index = referenceIndex(window?.rows ?? table) ?? -1;
      const { kind, shape } = relations[index] ?? {};
      const time = kind === 'input' ? shape?.time?.field : undefined;
      // Sessions are found before the filter applies, so they need the rows outside it too.
      if (!time || table.column_name_alias?.length || window?.spec.kind === 'session') continue;
      const range = { from: -Infinity, to: Infinity };
      for (const [left, comparator, right] of conjuncts(where_clause).flatMap(readings)) {
        const [name, qualifier, ...more] = [...(left.column_names ?? [])].reverse();
        const bound = !!window && /^window_(start|end)$/i.test(name ?? '');
        const ours = qualifier ? sameName(qualifier, table.alias) && more.length === 0 : table === from || !bound;
        if (!ours || !(bound ? sameName(window.time, time) : sameName(name, time))) continue;
        if ([...objectsIn(right)].some((node) => node.class === 'COLUMN_REF' || node.class === 'SUBQUERY')) continue;
        const value = `(${await syntax.printExpression(right)})::${shape?.types[time]}`;
        const { ms } = await syntax
          .evaluate<{ ms: number | null }>(`SELECT epoch_ms(${value})::DOUBLE AS ms`)
          .catch(() => ({ ms: null }));
        if (ms === null || comparator === 'IS NOT DISTINCT FROM') continue;
        const slack = 1 + (bound ? longestWindowMs(window.spec) : 0);
        if (!comparator.startsWith('<')) range.from = Math.max(range.from, ms - slack);
        if (!comparator.startsWith('>')) range.to = Math.min(range.to, ms + slack);
      }
      ranges.set(index, range);
    }
  }
  return ranges;
}

/** The tables of a FROM clause from which a row can be left out early if the WHERE would drop it. */
function filteredTables(table: TableRef): TableRef[] {
  if (table.type !== 'JOIN') return table.sample ? [] : [table];
  const { left, right, join_type, ref_type, using_columns } = table;
  if (!left || !right || ref_type === 'POSITIONAL' || ref_type === 'NATURAL' || using_columns?.length) return [];
  if (join_type === 'INNER' && ref_type !== 'ASOF') return [...filteredTables(left), ...filteredTables(right)];
  return join_type === 'INNER' || join_type === 'LEFT' ? filteredTables(left) : [];
}
