import type { QueryNode, SelectNode } from '../sql/ast.ts';
import { column, columnName, type Expression, find, integerOf, type Ordering, signature } from '../sql/ast.ts';
import type { BindContext, Bound } from './bind-context.ts';
import { bindFrom } from './bind-from.ts';
import { expandStars, type Item, type Lookup, lookUp, resolve, sameName, unsupported } from './names.ts';
import { isAggregate, OperatorBuilder } from './operator-builder.ts';
import { fieldsIn, type Operator } from './operators.ts';

/** Each has state of its own. */
const maxGroupingSets = 16;

export async function bindQuery(node: QueryNode, outer: BindContext): Promise<Bound> {
  let context = outer;
  for (const { key, value } of node.cte_map.map) {
    const declaredIn = context;
    const bind = async (): Promise<Bound> => {
      const bound = await bindQuery(value.query_node, declaredIn);
      return { ...bound, outputs: bound.outputs.map((o, index) => ({ ...o, name: value.aliases[index] ?? o.name })) };
    };
    context = { ...context, ctes: new Map([...context.ctes, [key.toLowerCase(), bind]]) };
  }
  if (node.type === 'SELECT_NODE') return bindSelect(node as SelectNode, context);
  if (node.type !== 'SET_OPERATION_NODE') throw unsupported('a recursive CTE');
  if (node.setop_type !== 'UNION') throw unsupported(node.setop_type ?? '');
  const children: Bound[] = [];
  for (const child of node.children ?? []) children.push(await bindQuery(child, context));
  const outputs = (children[0]?.outputs ?? []).map(({ name }) => ({ name, field: context.newField() }));
  const operator: Operator = {
    kind: 'union',
    inputs: children.map((child) => ({ operator: child.operator, fields: child.outputs.map(({ field }) => field) })),
    fields: outputs.map(({ field }) => field),
  };
  const items = outputs.map(({ name, field }) => ({ name, expression: column(field) }));
  const modifiers = node.setop_all ? node.modifiers : [{ type: 'DISTINCT_MODIFIER' }, ...node.modifiers];
  const ending = readEnding({ ...node, modifiers }, items, (path) => aliasOf(items, path));
  return finish(new OperatorBuilder({ operator, scope: [] }, context), items, ending);
}

function aliasOf(items: Item[], path: string[]): Expression | undefined {
  const named = path.length === 1 ? items.filter(({ name }) => sameName(name, path[0])) : [];
  if (new Set(named.map(({ expression }) => signature(expression))).size > 1) throw unsupported('an alias twice');
  return named[0]?.expression;
}

async function bindSelect(node: SelectNode, context: BindContext): Promise<Bound> {
  if (node.group_sets.length > maxGroupingSets) throw unsupported(`over ${maxGroupingSets} grouping sets`);
  if ('sample' in node && node.sample) throw unsupported('a sample');
  const source = await bindFrom(node.from_table, context);
  const items: Item[] = [];
  const columnFirst: Lookup = (path) => lookUp(source.scope, path) ?? aliasOf(items, path);
  for (const { name, expression } of expandStars(node.select_list, source.scope)) {
    items.push({
      name: name || (await context.syntax.printExpression(expression).catch(() => '')),
      expression: resolve(expression, columnFirst),
    });
  }
  const selected = items.map(({ expression }) => expression);
  const aggregates = (tree: unknown): boolean => find(tree, (call) => isAggregate(call, context)).length > 0;
  const groups =
    node.aggregate_handling === 'FORCE_AGGREGATES'
      ? selected.filter((expression) => !aggregates(expression) && fieldsIn(expression).length > 0)
      : node.group_expressions.map((group) => selected[(integerOf(group) ?? 0) - 1] ?? resolve(group, columnFirst));
  if (find(groups, ({ class: kind, function_name }) => kind === 'WINDOW' || function_name === 'unnest').length > 0) {
    throw unsupported('a window function or UNNEST as a group');
  }
  const grouped =
    groups.length + node.group_sets.length > 0 || !!node.having || aggregates([selected, node.qualify, node.modifiers]);

  // After grouping, only aggregates see the columns that are not grouped, and aliases take their place.
  const afterGrouping: Lookup = (path, calls) => {
    const found = lookUp(source.scope, path);
    const seen =
      !grouped || aggregates(calls) || groups.some((group) => found && signature(group) === signature(found));
    return (seen ? found : undefined) ?? aliasOf(items, path) ?? found;
  };
  const having = node.having ? resolve(node.having, afterGrouping) : undefined;
  const qualify = node.qualify ? resolve(node.qualify, afterGrouping) : undefined;
  const ending = readEnding(node, items, afterGrouping);

  const builder = new OperatorBuilder(source, context);
  await builder.filter(node.where_clause ? resolve(node.where_clause, columnFirst) : undefined);
  if (grouped) await builder.aggregate(groups, [selected, having, qualify, ending], node.group_sets);
  await builder.filter(having);
  await builder.windowFunctions([selected, qualify, ending]);
  await builder.filter(qualify);
  await builder.unnest(selected);
  return finish(builder, items, ending);
}

/** DISTINCT, ORDER BY and LIMIT. An empty `distinct` means all the selected columns. */
interface Ending {
  distinct?: Expression[];
  order: Ordering[];
  limit?: number;
  offset?: number;
}

function readEnding({ modifiers }: QueryNode, items: Item[], lookup: Lookup): Ending {
  const aliasFirst = (expression: Expression): Expression =>
    items[(integerOf(expression) ?? 0) - 1]?.expression ??
    aliasOf(items, [columnName(expression) ?? '']) ??
    resolve(expression, lookup);
  const ending: Ending = { order: [] };
  for (const { type, distinct_on_targets = [], orders = [], limit, offset, limit_type } of modifiers) {
    if (type === 'DISTINCT_MODIFIER') ending.distinct = distinct_on_targets.map(aliasFirst);
    else if (type === 'ORDER_MODIFIER') {
      ending.order = orders.flatMap((ordering) => {
        const all = ordering.expression.class === 'STAR' && !ordering.expression.expr;
        const expressions = all ? items.map((item) => item.expression) : [aliasFirst(ordering.expression)];
        return expressions.map((expression) => ({ ...ordering, expression }));
      });
    } else {
      const counted = [limit, offset].every((count) => !count || integerOf(count) !== undefined);
      if (limit_type !== 'ROW_COUNT' || !counted) throw unsupported('a LIMIT that is not a whole number');
      Object.assign(ending, { limit: integerOf(limit), offset: integerOf(offset) });
    }
  }
  return ending;
}

async function finish(builder: OperatorBuilder, items: Item[], ending: Ending): Promise<Bound> {
  const fields = await builder.fields(items.map(({ expression }) => expression));
  // As in DuckDB, sorted rows stay sorted, so a LIMIT over a sorted subquery or view takes its first rows.
  const sorting = ending.order.length > 0 || ending.distinct?.length === 0 ? ending.order : builder.order;
  const sortFields = await builder.fields(sorting.map(({ expression }) => expression));
  const order = sorting.map((item, index) => ({ ...item, expression: column(sortFields[index] as string) }));
  if (ending.distinct?.length === 0) {
    if (!sortFields.every((field) => fields.includes(field))) throw unsupported('DISTINCT ordered by another column');
    await builder.aggregate(fields.map(column), []);
  } else if (ending.distinct) {
    const partition = [...new Set(await builder.fields(ending.distinct))];
    const within = order.filter((_, index) => !partition.includes(sortFields[index] as string));
    await builder.keepFirst(partition, within, 1);
  }
  if (ending.limit !== undefined || ending.offset) await builder.keepFirst([], order, ending.limit, ending.offset);
  const outputs = items.map(({ name }, index) => ({ name, field: fields[index] as string }));
  return { operator: builder.operator, outputs, order };
}
