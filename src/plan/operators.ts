// A SELECT as relational operators. Each value has one field name in the whole tree, and no operator but a
// union renames one, so what is known of a field (part of a key, a window's end) holds wherever it appears.
import { columnName, type Expression, integerOf, type Ordering, objectsIn, readings } from '../sql/ast.ts';
import type { WindowFields, WindowSpec } from './windows.ts';

export interface Named {
  field: string;
  expression: Expression;
}

export type Operator = Scan | Opaque | Compute | Filter | Unnest | Windowing | Union | Join | Aggregate | Over;

/** `fields` stand for the relation's columns, then for the `sortedBy` fields that it stores besides. */
export interface Scan {
  kind: 'scan';
  relation: string;
  sortedBy: string[];
  fields: string[];
}

/** SQL that is recomputed whole. */
export interface Opaque {
  kind: 'opaque';
  sql: string;
  relations: string[];
  fields: string[];
  reason: string;
}

interface Compute {
  kind: 'compute';
  input: Operator;
  values: Named[];
}

interface Filter {
  kind: 'filter';
  input: Operator;
  condition: Expression;
}

/** Lists side by side. With `keepEmpty`, an empty list gives one row of NULLs. */
export interface Unnest {
  kind: 'unnest';
  input: Operator;
  lists: Named[];
  ordinal: string;
  keepEmpty: boolean;
}

export interface Windowing {
  kind: 'window';
  input: Operator;
  spec: WindowSpec;
  time: string;
  keys: string[];
  fields: WindowFields;
}

export interface Union {
  kind: 'union';
  /** An input gives NULL where it names no field. */
  inputs: { operator: Operator; fields: (string | undefined)[] }[];
  fields: string[];
}

/** An `apply` gives each left row one value: `value`, a subquery over the right rows that match it. */
export interface Join {
  kind: 'join';
  type: 'inner' | 'left' | 'right' | 'full' | 'apply';
  asof?: boolean;
  left: Operator;
  right: Operator;
  conditions: Expression[];
  value?: { field: string; select: Expression | 'exists'; order: Ordering[]; first: boolean; aggregated?: boolean };
}

export interface Aggregate {
  kind: 'aggregate';
  input: Operator;
  groups: string[];
  aggregates: Named[];
}

/** Window functions over one partitioning. With `top`, only that many ranks of the one function matter. */
export interface Over {
  kind: 'over';
  input: Operator;
  partition: string[];
  functions: Named[];
  top?: number;
}

const isField = (name: unknown): name is string => typeof name === 'string' && /^__f\d+$/.test(name);

/** The fields that a tree of expressions reads. */
export function fieldsIn(tree: unknown): string[] {
  return [...objectsIn(tree)].map((node) => (node.column_names as string[] | undefined)?.[0]).filter(isField);
}

export function fieldOf(expression: Expression): string | undefined {
  const name = columnName(expression);
  return isField(name) ? name : undefined;
}

export const namesOf = (values: Named[]): string[] => values.map(({ field }) => field);

export function fieldsOf(operator: Operator): string[] {
  switch (operator.kind) {
    case 'scan':
    case 'opaque':
    case 'union':
      return operator.fields;
    case 'compute':
      return [...fieldsOf(operator.input), ...namesOf(operator.values)];
    case 'filter':
      return fieldsOf(operator.input);
    case 'unnest':
      return [...fieldsOf(operator.input), ...namesOf(operator.lists), operator.ordinal];
    case 'window':
      return [...fieldsOf(operator.input), ...Object.values(operator.fields)];
    case 'join':
      return [...fieldsOf(operator.left), ...(operator.value ? [operator.value.field] : fieldsOf(operator.right))];
    case 'aggregate':
      return [...operator.groups, ...namesOf(operator.aggregates)];
    case 'over':
      return [...fieldsOf(operator.input), ...namesOf(operator.functions)];
  }
}

export function readsOnly(tree: unknown, operator: Operator): boolean {
  const available = fieldsOf(operator);
  return fieldsIn(tree).every((field) => available.includes(field));
}

/** Whether work on single rows can go before the window, which copies them. */
function goesBelow(operator: Operator, tree: unknown): operator is Windowing {
  return operator.kind === 'window' && operator.spec.kind !== 'session' && readsOnly(tree, operator.input);
}

export function compute(input: Operator, values: Named[]): Operator {
  if (values.length === 0) return input;
  if (goesBelow(input, values)) return { ...input, input: compute(input.input, values) };
  if (input.kind === 'compute' && readsOnly(values, input.input)) {
    return { ...input, values: [...input.values, ...values] };
  }
  return { kind: 'compute', input, values };
}

/** Applies a condition as early as it can be, so that less state is kept. */
export function filter(input: Operator, condition: Expression): Operator {
  if (goesBelow(input, condition)) return { ...input, input: filter(input.input, condition) };
  if (input.kind === 'join') {
    const { type, asof, left, right } = input;
    if (type !== 'right' && type !== 'full' && readsOnly(condition, left)) {
      return { ...input, left: filter(left, condition) };
    }
    if (type === 'inner' && !asof) {
      if (readsOnly(condition, right)) return { ...input, right: filter(right, condition) };
      return { ...input, conditions: [...input.conditions, condition] };
    }
  }
  return { kind: 'filter', input: limitRanks(input, condition), condition };
}

/** Tells the ranking that a condition such as `rank <= 10` reads how many ranks matter. */
function limitRanks(operator: Operator, condition: Expression): Operator {
  if (operator.kind === 'compute' || operator.kind === 'filter') {
    return { ...operator, input: limitRanks(operator.input, condition) };
  }
  if (operator.kind !== 'over' || operator.functions.length !== 1) return operator;
  const { field, expression } = operator.functions[0] as Named;
  if (expression.arg_orders?.length) return operator;
  if (!['row_number', 'rank', 'dense_rank', 'rank_dense'].includes(expression.function_name ?? '')) return operator;
  for (const [left, comparator, right] of readings(condition)) {
    const bound = integerOf(right);
    if (fieldOf(left) !== field || bound === undefined || !['=', '<', '<='].includes(comparator)) continue;
    return { ...operator, top: Math.min(operator.top ?? Infinity, comparator === '<' ? bound - 1 : bound) };
  }
  return operator;
}
