// Follows each column of a SELECT back to where it is computed: `count(*) AS n` is additive under any name.
import {
  argumentsOf,
  columnName,
  type Expression,
  type QueryNode,
  type SelectNode,
  type TableRef,
} from '../sql/ast.ts';
import type { Traits } from './fields.ts';
import { unitOf } from './names.ts';

export interface Traced extends Traits {
  name: string;
  /** The alias of the relation that has it. */
  table?: string;
}

/** The columns of a relation or a CTE, by its name in lower case. */
type Scope = (name: string) => Traced[];

const counts = /^(count|count_star|count_if|countif|approx_count_distinct)$/;
const sums = /^(sum|fsum|sumkahan|kahan_sum)$/;
/** Aggregates that give a value like those that they take. */
const picks =
  /^(f?avg|mean|median|mode|mad|min|max|first|last|any_value|arg_?m(in|ax)(_null)?|m(in|ax)_by|\w*quantile\w*|stddev\w*)$/;
const roundings = /^(round|round_even|floor|ceil|ceiling|trunc|abs|nullif)$/;

export function isKnownAggregate({ function_name: name = '' }: Expression): boolean {
  return [counts, sums, picks].some((pattern) => pattern.test(name));
}

export function trace(node: QueryNode, outer: Scope): Traced[] {
  let scope = outer;
  for (const { key, value } of node.cte_map.map) {
    const [before, columns] = [scope, renamed(trace(value.query_node, scope), value.aliases)];
    scope = (name) => (name === key.toLowerCase() ? columns : before(name));
  }
  // The first part of a union names its columns.
  if (node.type !== 'SELECT_NODE') return node.children?.[0] ? trace(node.children[0], scope) : [];
  const { select_list, from_table } = node as SelectNode;
  const sources = columnsOf(from_table, scope);
  const outputs: Traced[] = [];
  for (const item of select_list) {
    const traitsOf = (expression: Expression): Traits => traitsIn(expression, [...sources, ...outputs], scope);
    if (item.class !== 'STAR') {
      const name = item.alias || (item.column_names?.at(-1) ?? '');
      const { additive, distinct, unit, geohash } = traitsOf(item);
      outputs.push({ name, additive, distinct, unit: unitOf(name) ?? unit, geohash });
      continue;
    }
    for (const column of sources) {
      if (item.relation_name && !same(item.relation_name, column.table)) continue;
      if (item.exclude_list?.some((name) => same(name, column.name))) continue;
      const replacement = item.replace_list?.find(({ key }) => same(key, column.name));
      outputs.push(replacement ? { ...traitsOf(replacement.value), name: column.name } : column);
    }
  }
  return outputs;
}

export function same(a: string, b: string | undefined): boolean {
  return a.toLowerCase() === b?.toLowerCase();
}

function renamed(columns: Traced[], names: string[] = []): Traced[] {
  return columns.map((column, index) => ({ ...column, name: names[index] ?? column.name }));
}

function columnsOf(from: TableRef, scope: Scope): Traced[] {
  if (from.left && from.right) return [...columnsOf(from.left, scope), ...columnsOf(from.right, scope)];
  // TUMBLE, HOP, SESSION and LAST_WINDOW take their relation first.
  const [windowed] = from.function ? argumentsOf(from.function) : [];
  const subquery = from.subquery ?? windowed?.subquery;
  const name = (from.qualified_name?.path ?? windowed?.column_names ?? []).join('.');
  const columns = subquery ? trace(subquery.node, scope) : scope(name.toLowerCase());
  return renamed(columns, from.column_name_alias).map((column) => ({ ...column, table: from.alias || name }));
}

function traitsIn(expression: Expression, columns: Traced[], scope: Scope): Traits {
  const of = (inner: Expression | null | undefined): Traits => (inner ? traitsIn(inner, columns, scope) : {});
  /** What all of them share. A constant, as in `coalesce(n, 0)`, goes with anything. */
  const shared = (parts: Expression[]): Traits => {
    const [first = {}, ...others] = parts.filter((part) => !isConstant(part)).map(of);
    return others.reduce(
      (all, next) => ({
        additive: all.additive && next.additive,
        unit: JSON.stringify(all.unit) === JSON.stringify(next.unit) ? all.unit : undefined,
        geohash: all.geohash && next.geohash,
      }),
      first,
    );
  };
  switch (expression.class) {
    case 'COLUMN_REF': {
      const [name = '', table] = (expression.column_names ?? []).toReversed();
      return (
        columns.find(
          (column) => same(name, column.name) && (columnName(expression) || same(table ?? '', column.table)),
        ) ?? {}
      );
    }
    case 'CAST':
      return of(expression.child);
    case 'SUBQUERY':
      return (
        (expression.subquery_type === 'SCALAR' && expression.subquery && trace(expression.subquery.node, scope)[0]) ||
        {}
      );
    case 'OPERATOR':
      return expression.type === 'OPERATOR_COALESCE' ? shared(expression.children ?? []) : {};
    case 'CASE': {
      const { case_checks, else_expr } = expression as unknown as CaseExpression;
      return shared([...case_checks.map(({ then_expr }) => then_expr), else_expr]);
    }
    // A rank or a running total does not fall to zero between two rows.
    case 'WINDOW':
      return { additive: false };
    case 'FUNCTION':
      break;
    default:
      return {};
  }
  const name = expression.function_name ?? '';
  const operands = argumentsOf(expression);
  const [first, second] = operands;
  if (counts.test(name))
    return { additive: true, distinct: expression.distinct || name.endsWith('distinct') || undefined };
  if (sums.test(name)) return { additive: true, unit: of(first).unit };
  if (picks.test(name)) return { ...of(first), additive: false };
  if (roundings.test(name)) return of(first);
  if (/^([+-]|ifnull|greatest|least)$/.test(name)) return shared(operands);
  if (name === 'geohash') return { geohash: true };
  if (name === 'distance_m') return { additive: false, unit: 'meters' };
  if (!/^(\*|\/\/?)$/.test(name) || !first || !second) return {};
  // A multiple of a sum is a sum in another unit. A ratio is none.
  if (isConstant(second)) return { additive: of(first).additive };
  return { additive: name === '*' && isConstant(first) ? of(second).additive : false };
}

interface CaseExpression {
  case_checks: { then_expr: Expression }[];
  else_expr: Expression;
}

function isConstant({ class: kind, child }: Expression): boolean {
  return kind === 'CONSTANT' || kind === 'PARAMETER' || (kind === 'CAST' && !!child && isConstant(child));
}
