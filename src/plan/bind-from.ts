import type { SelectNode, TableRef } from '../sql/ast.ts';
import { argumentsOf, column, comparison, conjuncts, type Expression, find, objectsIn, rewrite } from '../sql/ast.ts';
import type { BindContext, Bound, Source } from './bind-context.ts';
import { unique } from './flow.ts';
import { lookUp, resolve, sameName, unsupported, type Visible } from './names.ts';
import { compute, fieldOf, fieldsIn, filter, type Join, type Named, type Operator } from './operators.ts';
import { plainSql, referenceIndex, type WindowRef } from './references.ts';
import type { Shape } from './stages.ts';

export async function bindFrom(table: TableRef, context: BindContext): Promise<Source> {
  if (table.sample) throw unsupported('a sample');
  if (table.type === 'JOIN') return bindJoin(table, context);
  const { operator, outputs, order } = await bindTable(table, context);
  return { operator, scope: visibleAs(table, outputs), order };
}

export function bindScan(relation: string, { columns, order = [] }: Shape, newField: () => string): Bound {
  const shown = columns.map(({ field }) => field);
  const sortedBy = unique(fieldsIn(order)).filter((field) => !shown.includes(field));
  const stored = [...shown, ...sortedBy];
  const fields = stored.map(() => newField());
  return {
    operator: { kind: 'scan', relation, sortedBy, fields },
    outputs: columns.map(({ name }, index) => ({ name, field: fields[index] as string })),
    order: rewrite(order, (node) => column(fields[stored.indexOf(fieldOf(node) as string)] as string)),
  };
}

function visibleAs(table: TableRef, outputs: Bound['outputs']): Visible[] {
  return outputs.map(({ name, field }, index) => ({
    table: table.alias || (table.table_name ?? ''),
    name: table.column_name_alias?.[index] ?? name,
    field,
  }));
}

async function bindTable(table: TableRef, context: BindContext): Promise<Bound> {
  const reference = context.references[referenceIndex(table) ?? -1];
  if (reference) return context.scan(reference.name);
  const cte = table.type === 'BASE_TABLE' && context.ctes.get(table.table_name?.toLowerCase() ?? '');
  if (cte) return cte();
  if (![...objectsIn(table)].some((node) => node.type === 'BASE_TABLE')) return bindConstant(table, context);
  if (table.type === 'WINDOW') return bindWindow(table as WindowRef, context);
  if (table.subquery) return context.bindQuery(table.subquery.node, context);
  throw unsupported(table.type);
}

/** VALUES, `range()` and the like. */
async function bindConstant(table: TableRef, context: BindContext): Promise<Bound> {
  const select = (await context.syntax.parse(table.type === 'EMPTY' ? 'SELECT 1' : 'SELECT * FROM t')) as SelectNode;
  const sql = await plainSql({ ...select, from_table: table } as SelectNode, context.syntax);
  const columns = await context.syntax.describe(sql).catch(() => Promise.reject(unsupported('a lateral join')));
  const outputs = columns.map(({ name }) => ({ name, field: context.newField() }));
  const fields = outputs.map(({ field }) => field);
  return { operator: { kind: 'opaque', sql, relations: [], fields, reason: '' }, outputs, order: [] };
}

async function bindWindow(window: WindowRef, context: BindContext): Promise<Bound> {
  const { operator, scope, order = [] } = await bindFrom(window.rows, context);
  const computed: Named[] = [];
  const [time, ...keys] = [column(window.time), ...window.keys].map((written) => {
    const expression = resolveIn(scope, written);
    const field = fieldOf(expression) ?? context.newField();
    if (!fieldOf(expression)) computed.push({ field, expression });
    return field;
  });
  const fields = { start: context.newField(), end: context.newField(), at: context.newField() };
  const input = compute(operator, computed);
  return {
    operator: { kind: 'window', input, spec: window.spec, time: time as string, keys, fields },
    outputs: [
      ...scope.filter(({ name }) => !sameName(name, 'window_start') && !sameName(name, 'window_end')),
      { name: 'window_start', field: fields.start },
      { name: 'window_end', field: fields.end },
    ],
    order,
  };
}

function resolveIn(scope: Visible[], expression: Expression): Expression {
  if (find(expression, (node) => node.class === 'SUBQUERY').length > 0) throw unsupported('a subquery in FROM or ON');
  return resolve(expression, (path) => lookUp(scope, path));
}

const joinTypes: Record<string, Join['type']> = {
  INNER: 'inner',
  LEFT: 'left',
  RIGHT: 'right',
  FULL: 'full',
  OUTER: 'full',
  SEMI: 'apply',
  ANTI: 'apply',
};

async function bindJoin(join: TableRef, context: BindContext): Promise<Source> {
  const type = joinTypes[join.join_type ?? ''];
  const asof = join.ref_type === 'ASOF';
  const known = asof ? type === 'inner' || type === 'left' : /^(REGULAR|CROSS|NATURAL)$/.test(join.ref_type ?? '');
  if (!type || !known || join.alias) throw unsupported(`a ${join.ref_type} ${join.join_type} join`);
  const left = await bindFrom(join.left as TableRef, context);
  if (join.right?.function?.function_name === 'unnest') return bindUnnest(join, left, context);
  const right = await bindFrom(join.right as TableRef, context);
  const pairs = sharedColumns(join, left.scope, right.scope);
  const conditions = [
    ...conjuncts(join.condition).map((term) => resolveIn([...left.scope, ...right.scope], term)),
    ...pairs.map(([a, b], index) => {
      const ordered = asof && index === pairs.length - 1;
      return comparison(ordered ? 'COMPARE_GREATERTHANOREQUALTO' : 'COMPARE_EQUAL', column(a.field), column(b.field));
    }),
  ];
  let operator: Operator = { kind: 'join', type, asof, left: left.operator, right: right.operator, conditions };
  if (type === 'apply') {
    const field = context.newField();
    const kept = await context.syntax.parseExpression(join.join_type === 'ANTI' ? `NOT ${field}` : field);
    operator = { ...operator, value: { field, select: 'exists', order: [], first: false } };
    return { operator: filter(operator, kept), scope: left.scope };
  }
  // A USING column shows once, in the place of the left one.
  let scope = [...left.scope, ...right.scope];
  for (const [a, b] of pairs) {
    let field = type === 'right' ? b.field : a.field;
    if (type === 'full') {
      field = context.newField();
      const expression = await context.syntax.parseExpression(`coalesce(${a.field}, ${b.field})`);
      operator = compute(operator, [{ field, expression }]);
    }
    scope = scope.flatMap((item) => {
      if (item !== a && item !== b) return [item];
      return [...(item === a ? [{ table: '', name: a.name, field }] : []), { ...item, hidden: true }];
    });
  }
  return { operator, scope };
}

function sharedColumns(join: TableRef, left: Visible[], right: Visible[]): [Visible, Visible][] {
  const named = (scope: Visible[], name: string): Visible | undefined =>
    scope.find((item) => !item.hidden && sameName(item.name, name));
  const natural = left.filter(({ name, hidden }) => !hidden && named(right, name)).map(({ name }) => name);
  const names = join.ref_type === 'NATURAL' ? natural : (join.using_columns ?? []);
  return names.map((name) => [named(left, name), named(right, name)] as [Visible, Visible]);
}

function bindUnnest(join: TableRef, left: Source, context: BindContext): Source {
  const table = join.right as TableRef;
  const [list, ...options] = argumentsOf(table.function as Expression);
  const keepEmpty =
    join.join_type === 'LEFT' && /^t/i.test((join.condition?.child ?? join.condition)?.literal?.text ?? '');
  if (!list || options.length > 0 || !(keepEmpty || (join.join_type === 'INNER' && !join.using_columns?.length))) {
    throw unsupported('this form of UNNEST');
  }
  const [field, ordinal] = [context.newField(), context.newField()];
  const lists = [{ field, expression: resolveIn(left.scope, list) }];
  const outputs = [{ name: 'unnest', field }];
  if (table.with_ordinality === 'WITH_ORDINALITY') outputs.push({ name: 'ordinality', field: ordinal });
  const scope = [...left.scope, ...visibleAs(table, outputs)];
  const operator: Operator = { kind: 'unnest', input: left.operator, lists, ordinal, keepEmpty };
  const conditions = keepEmpty ? [] : conjuncts(join.condition).map((term) => resolveIn(scope, term));
  return { operator: conditions.reduce(filter, operator), scope };
}
