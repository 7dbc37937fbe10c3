// The parts of DuckDB's syntax tree (`json_serialize_sql`) that Freshet reads.

export interface Expression {
  class: string;
  type: string;
  alias: string;
  query_location?: number;
  column_names?: string[];
  literal?: { kind: string; text: string };
  identifier?: string;
  function_name?: string;
  schema?: string;
  arguments?: { name: string; expression: Expression }[];
  children?: Expression[];
  child?: Expression | null;
  left?: Expression;
  right?: Expression;
  input?: Expression;
  lower?: Expression;
  upper?: Expression;
  lhs?: Expression;
  expr?: Expression | null;
  syntax_type?: string;
  distinct?: boolean;
  filter?: Expression | null;
  order_bys?: { type: string; orders: Ordering[] };
  partitions?: Expression[];
  orders?: Ordering[];
  /** The ORDER BY among a window function's arguments. */
  arg_orders?: Ordering[];
  start?: string;
  end?: string;
  exclude_clause?: string;
  ignore_nulls?: boolean;
  subquery?: { node: QueryNode };
  subquery_type?: string;
  comparison_type?: string;
  relation_name?: string;
  columns?: boolean;
  exclude_list?: string[];
  replace_list?: { key: string; value: Expression }[];
  qualified_exclude_list?: unknown[];
  rename_list?: unknown[];
  qualified_name?: { path: string[] };
}

export interface Ordering {
  type: string;
  null_order: string;
  expression: Expression;
}

interface Modifier {
  type: string;
  orders?: Ordering[];
  distinct_on_targets?: Expression[];
  limit?: Expression | null;
  offset?: Expression | null;
  limit_type?: string;
}

export interface QueryNode {
  type: string;
  modifiers: Modifier[];
  cte_map: { map: { key: string; value: { aliases: string[]; query_node: QueryNode } }[] };
  cte_name?: string;
  setop_type?: string;
  setop_all?: boolean;
  children?: QueryNode[];
}

export interface SelectNode extends QueryNode {
  select_list: Expression[];
  from_table: TableRef;
  where_clause: Expression | null;
  group_expressions: Expression[];
  group_sets: number[][];
  aggregate_handling: string;
  having: Expression | null;
  qualify: Expression | null;
}

export interface TableRef {
  type: string;
  alias: string;
  sample: unknown;
  query_location?: number;
  column_name_alias?: string[];
  qualified_name?: { path: string[] };
  table_name?: string;
  subquery?: { node: QueryNode };
  function?: Expression;
  with_ordinality?: string;
  left?: TableRef;
  right?: TableRef;
  condition?: Expression | null;
  join_type?: string;
  ref_type?: string;
  using_columns?: string[];
}

export function column(name: string): Expression {
  return { class: 'COLUMN_REF', type: 'COLUMN_REF', alias: '', column_names: [name] };
}

export function ascending(name: string): Ordering {
  return { type: 'ASCENDING', null_order: 'ORDER_DEFAULT', expression: column(name) };
}

export function comparison(type: string, left: Expression, right: Expression): Expression {
  return { class: 'COMPARISON', type, alias: '', left, right };
}

export function baseTable(name: string, alias: string): TableRef {
  return { type: 'BASE_TABLE', alias, sample: null, table_name: name, qualified_name: { path: [name] } };
}

export function argumentsOf(call: Expression): Expression[] {
  return (call.arguments ?? []).map((argument) => argument.expression);
}

/** The name, if the expression is one unqualified column. */
export function columnName(expression: Expression | undefined): string | undefined {
  return expression?.column_names?.length === 1 ? expression.column_names[0] : undefined;
}

export function integerOf(expression: Expression | null | undefined): number | undefined {
  return expression?.literal?.kind === 'INTEGER' ? Number(expression.literal.text) : undefined;
}

/** The terms of an AND, with BETWEEN as two. */
export function conjuncts(condition: Expression | null | undefined): Expression[] {
  if (!condition) return [];
  const { type, children = [], input, lower, upper } = condition;
  if (type === 'CONJUNCTION_AND') return children.flatMap(conjuncts);
  if (type !== 'COMPARE_BETWEEN' || !input || !lower || !upper) return [condition];
  return [
    comparison('COMPARE_GREATERTHANOREQUALTO', input, lower),
    comparison('COMPARE_LESSTHANOREQUALTO', input, upper),
  ];
}

export type Comparator = '=' | '<' | '<=' | '>' | '>=' | 'IS NOT DISTINCT FROM';

const comparators: Record<string, [Comparator, Comparator]> = {
  COMPARE_EQUAL: ['=', '='],
  COMPARE_NOT_DISTINCT_FROM: ['IS NOT DISTINCT FROM', 'IS NOT DISTINCT FROM'],
  COMPARE_LESSTHAN: ['<', '>'],
  COMPARE_LESSTHANOREQUALTO: ['<=', '>='],
  COMPARE_GREATERTHAN: ['>', '<'],
  COMPARE_GREATERTHANOREQUALTO: ['>=', '<='],
};

/** A comparison read from left to right and from right to left; nothing for any other expression. */
export function readings({ type, left, right }: Expression): [Expression, Comparator, Expression][] {
  const both = comparators[type];
  if (!both || !left || !right) return [];
  return [
    [left, both[0], right],
    [right, both[1], left],
  ];
}

/** Copies a tree. Where `replace` answers, its answer stands for that expression and all below it. */
export function rewrite<T>(tree: T, replace: (expression: Expression) => Expression | undefined): T {
  if (Array.isArray(tree)) return tree.map((item) => rewrite(item, replace)) as T;
  if (typeof tree !== 'object' || tree === null) return tree;
  const replaced = 'class' in tree ? replace(tree as unknown as Expression) : undefined;
  return (replaced as T | undefined) ?? rewriteBelow(tree, replace);
}

export function rewriteBelow<T extends object>(
  tree: T,
  replace: (expression: Expression) => Expression | undefined,
): T {
  return Object.fromEntries(Object.entries(tree).map(([key, value]) => [key, rewrite(value, replace)])) as T;
}

/** Makes a node into another, in place. */
export function overwrite(node: object, replacement: object): void {
  for (const key of Object.keys(node)) Reflect.deleteProperty(node, key);
  Object.assign(node, replacement);
}

/** The outermost expressions that match, not looking inside subqueries. */
export function find(tree: unknown, matches: (expression: Expression) => boolean): Expression[] {
  const found: Expression[] = [];
  rewrite(tree, (expression) => {
    if (matches(expression)) found.push(expression);
    else if (expression.class === 'SUBQUERY') found.push(...find(expression.child, matches));
    else return undefined;
    return expression;
  });
  return found;
}

/** Every object in a tree, parents first. */
export function* objectsIn(tree: unknown): Generator<Record<string, unknown>> {
  // A stack, since nested generators pass each object up through every level.
  const waiting = [tree];
  while (waiting.length > 0) {
    const next = waiting.pop();
    if (typeof next !== 'object' || next === null) continue;
    if (!Array.isArray(next)) yield next as Record<string, unknown>;
    for (const value of Object.values(next).reverse()) if (typeof value === 'object') waiting.push(value);
  }
}

/** Equal for expressions that differ only in place and alias. */
export function signature(expression: Expression): string {
  return JSON.stringify({ ...expression, alias: '' }, (key, value) =>
    key.startsWith('query_location') ? undefined : value,
  );
}
