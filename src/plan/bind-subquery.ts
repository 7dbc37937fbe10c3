// Turns a subquery in an expression into a join that gives each row the subquery's value.
import {
  column,
  comparison,
  conjuncts,
  type Expression,
  find,
  type QueryNode,
  rewrite,
  type SelectNode,
} from '../sql/ast.ts';
import type { BindContext, Bound, Source } from './bind-context.ts';
import { bindFrom } from './bind-from.ts';
import { lookUp, resolve, unsupported } from './names.ts';
import { filter, type Named, type Operator, readsOnly } from './operators.ts';
import { inOrder } from './row-order.ts';

export interface Joined {
  operator: Operator;
  value: Expression;
}

/** With `filtering`, the value is a whole term of a WHERE, so NULL and false are the same. */
export async function bindSubquery(
  subquery: Expression,
  outer: Source,
  filtering: boolean,
  context: BindContext,
): Promise<Joined> {
  const node = subquery.subquery?.node as QueryNode;
  // Binding it alone fails if it reads the outer query's columns.
  const bind = (): Promise<Bound> => context.bindQuery(node, context);
  const alone = await bind().catch(() => undefined);
  if (!alone) return bindCorrelated(subquery, outer, filtering, context);

  let operator = outer.operator;
  /** Joins one row of aggregates over the subquery's first column, which they call `?`. */
  async function summarise({ operator: input, outputs }: Bound, calls: string[]): Promise<string[]> {
    const aggregates: Named[] = [];
    for (const call of calls) {
      const expression = await context.syntax.parseExpression(call.replace('?', outputs[0]?.field as string));
      aggregates.push({ field: context.newField(), expression });
    }
    const right: Operator = { kind: 'aggregate', input, groups: [], aggregates };
    operator = { kind: 'join', type: 'inner', left: operator, right, conditions: [] };
    return aggregates.map(({ field }) => field);
  }
  const valued = async (sql: string): Promise<Joined> => ({
    operator,
    value: await context.syntax.parseExpression(sql),
  });

  if (subquery.subquery_type === 'EXISTS') return valued(`${(await summarise(alone, ['count(*) > 0']))[0]}`);
  if (subquery.subquery_type === 'SCALAR') {
    const [value, many] = await summarise(alone, ['min(?)', 'count(*) > 1']);
    return valued(`CASE WHEN ${many} THEN error('More than one row returned by a subquery') ELSE ${value} END`);
  }
  const { child, comparison_type } = subquery;
  if (!child || !comparison_type || alone.outputs.length !== 1) throw unsupported('this form of subquery');
  const field = context.newField();
  const conditions = [comparison(comparison_type, child, column(alone.outputs[0]?.field as string))];
  const value = { field, select: 'exists' as const, order: [], first: false };
  operator = { kind: 'join', type: 'apply', left: operator, right: alone.operator, conditions, value };
  if (filtering) return valued(field);
  const [any, nulls] = await summarise(await bind(), ['count(*) > 0', 'count(*) FILTER (? IS NULL) > 0']);
  const sought = await context.syntax.printExpression(child);
  return valued(
    `CASE WHEN ${field} THEN true WHEN ${nulls} OR (${any} AND (${sought}) IS NULL) THEN NULL ELSE false END`,
  );
}

/** A plain `SELECT ... FROM ... WHERE ...`, perhaps with `ORDER BY ... LIMIT 1`, whose WHERE reads the outer row. */
async function bindCorrelated(
  subquery: Expression,
  outer: Source,
  filtering: boolean,
  context: BindContext,
): Promise<Joined> {
  const node = subquery.subquery?.node as SelectNode;
  const refused = unsupported('this form of correlated subquery');
  if (node.type !== 'SELECT_NODE' || node.cte_map.map.length > 0) throw refused;
  const grouped = node.group_expressions.length > 0 || node.aggregate_handling !== 'STANDARD_HANDLING';
  const order = node.modifiers.flatMap((modifier) => modifier.orders ?? []);
  const others = node.modifiers.filter((modifier) => !modifier.orders);
  const first = others.some(({ limit, offset }) => limit?.literal?.text === '1' && !offset);
  const clauses = { ...node, from_table: undefined };
  const nested =
    find(clauses, (item) => /SUBQUERY|WINDOW/.test(item.class) || item.function_name === 'unnest').length > 0;
  if (grouped || node.having || nested || others.length > Number(first)) throw refused;
  if (order.some(({ expression }) => expression.class === 'CONSTANT')) throw refused;

  const inner = await bindFrom(node.from_table, context);
  const bind = (expression: Expression): Expression =>
    resolve(expression, (path) => lookUp(inner.scope, path) ?? lookUp(outer.scope, path));
  const terms = conjuncts(node.where_clause).map(bind);
  const local = terms.filter((term) => readsOnly(term, inner.operator));
  const conditions = terms.filter((term) => !local.includes(term));
  const [item] = node.select_list as [Expression];
  const scalar = subquery.subquery_type === 'SCALAR';
  const aggregated = find(node.select_list, (call) => context.aggregates.has(call.function_name ?? '')).length > 0;
  if ((!scalar && aggregated) || (scalar && item.alias)) throw refused;
  if (subquery.child) {
    if (!filtering || first) throw refused;
    conditions.push(comparison(subquery.comparison_type as string, subquery.child, bind(item)));
  }
  const field = context.newField();
  const operator: Operator = {
    kind: 'join',
    type: 'apply',
    left: outer.operator,
    right: local.reduce(filter, inner.operator),
    conditions,
    value: {
      field,
      select: scalar ? inOrder(bind(item), inner.order ?? []) : 'exists',
      order: order.length > 0 ? rewrite(order, bind) : (inner.order ?? []),
      aggregated,
      first: scalar && first && !aggregated,
    },
  };
  return { operator, value: column(field) };
}
