// Which aggregates can be computed from partials, and how. Each one listed has a test against its batch answer.
import { argumentsOf, type Expression, find, type Ordering, rewrite } from '../sql/ast.ts';
import type { Syntax } from '../sql/syntax.ts';
import { goesByPosition, sortedFurther } from './row-order.ts';

export interface Merge {
  partial(call: string): string;
  combine(partials: string): string;
  /** `filter` is an aggregate's FILTER clause. */
  final(partials: string, filter?: string): string;
}

const counting = new Set(['count', 'count_star']);
const selfMerging = new Set(['sum', 'min', 'max', 'bool_and', 'bool_or', 'bit_and', 'bit_or', 'bit_xor']);
const exported = new Set(
  `avg mean count_if countif fsum favg product stddev stddev_samp stddev_pop variance var_samp var_pop covar_pop
   covar_samp corr approx_count_distinct approx_quantile arg_max arg_min arg_max_null arg_min_null`.split(/\s+/),
);

export const mergeableAggregates: string[] = [...counting, ...selfMerging, ...exported];

export function mergeOf(call: Expression): Merge | undefined {
  const name = call.function_name ?? '';
  const count = argumentsOf(call).length;
  // With one more argument, these give a list of the first few.
  if (call.order_bys?.orders.length || (selfMerging.has(name) && count > 1) || count > 2) return undefined;
  const partial = (sql: string): string => sql;
  if (counting.has(name)) {
    return {
      partial,
      combine: (p) => `sum(${p})::BIGINT`,
      final: (p, filter = '') => `coalesce(sum(${p})${filter}, 0)::BIGINT`,
    };
  }
  if (selfMerging.has(name))
    return { partial, combine: (p) => `${name}(${p})`, final: (p, filter = '') => `${name}(${p})${filter}` };
  if (!exported.has(name)) return undefined;
  const final: Merge['final'] = (p, filter = '') => `finalize(combine_aggr(${p})${filter})`;
  return {
    partial: (sql) => `${sql} EXPORT_STATE`,
    combine: (p) => `combine_aggr(${p})`,
    final: name === 'approx_count_distinct' ? (p, filter) => `coalesce(${final(p, filter)}, 0)` : final,
  };
}

const extremes: Record<string, string> = { argmax: 'arg_max', max_by: 'arg_max', argmin: 'arg_min', min_by: 'arg_min' };

/** `settledAggregate` for each aggregate in an expression. */
export async function settledAggregates(
  tree: Expression,
  arrivalOrder: Ordering[],
  syntax: Syntax,
): Promise<Expression> {
  const settled = new Map<Expression, Expression>();
  for (const call of find(
    tree,
    (node) => goesByPosition(node) || /^arg_?m|^m(ax|in)_by$/.test(node.function_name ?? ''),
  ))
    settled.set(call, await settledAggregate(call, arrivalOrder, syntax));
  return rewrite(tree, (node) => settled.get(node));
}

/** Makes an aggregate give one answer, whatever the order in which its rows are stored. */
export async function settledAggregate(
  call: Expression,
  arrivalOrder: Ordering[],
  syntax: Syntax,
): Promise<Expression> {
  const name = extremes[call.function_name ?? ''] ?? call.function_name ?? '';
  const [value, by, ...more] = argumentsOf(call);
  const orders = call.order_bys?.orders ?? [];
  if (goesByPosition(call)) {
    const ties = call.distinct && value ? [{ type: 'ASCENDING', null_order: 'ORDER_DEFAULT', expression: value }] : [];
    return sortedFurther(call, call.distinct ? ties : arrivalOrder);
  }
  const plain = !call.distinct && orders.length === 0 && more.length === 0;
  if (!/^arg_(max|min)(_null)?$/.test(name) || !value || !by || !plain) return call;
  const parts: string[] = [];
  for (const part of [value, by, ...arrivalOrder.map(({ expression }) => expression)]) {
    parts.push(await syntax.printExpression(part));
  }
  const [valueSql, bySql, ...ties] = parts;
  const rank = [bySql, ...ties].map((part, index) => `r${index}: ${part}`).join(', ');
  const condition = call.filter ? ` AND ${await syntax.printExpression(call.filter)}` : '';
  return syntax.parseExpression(`${name}(${valueSql}, {${rank}}) FILTER (WHERE (${bySql}) IS NOT NULL${condition})`);
}
