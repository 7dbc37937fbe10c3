// Turns operators into stages. Work on single rows needs no stage: it becomes part of the next one's input.
import { identifier } from '../sql/quote.ts';
import { compileAggregate } from './compile-aggregate.ts';
import { compileJoin } from './compile-join.ts';
import { compileOver, compileSession, windowOver } from './compile-scope.ts';
import { compileUnion } from './compile-union.ts';
import { type CompileContext, extend, type Flow, sourceBranch, stageId, unique } from './flow.ts';
import type { Named, Opaque, Operator, Scan, Unnest, Windowing } from './operators.ts';
import { fieldsIn, namesOf } from './operators.ts';
import { withRelations } from './references.ts';
import { orderSql } from './shortlist.ts';
import type { Shape, WholeStage } from './stages.ts';
import { windowedRows, windowsPerRow } from './windows.ts';

export async function compile(operator: Operator, needed: string[], context: CompileContext): Promise<Flow> {
  switch (operator.kind) {
    case 'scan':
      return compileScan(operator, context);
    case 'opaque':
      return compileOpaque(operator, context);
    case 'compute': {
      const values = operator.values.filter(({ field }) => needed.includes(field));
      const input = await context.compile(operator.input, [...needed, ...fieldsIn(values)]);
      if (values.length === 0) return input;
      const list = (await print(values, context)).map((sql, index) => `${sql} AS ${values[index]?.field}`);
      return extend(input, (rows) => `SELECT *, ${list.join(', ')} FROM (${rows})`, namesOf(values));
    }
    case 'filter': {
      const input = await context.compile(operator.input, [...needed, ...fieldsIn(operator.condition)]);
      const condition = await context.syntax.printExpression(operator.condition);
      return extend(input, (rows) => `FROM (${rows}) WHERE ${condition}`);
    }
    case 'unnest':
      return compileUnnest(operator, needed, context);
    case 'window':
      return (operator.spec.kind === 'session' ? compileSession : compileWindow)(operator, needed, context);
    case 'union':
      return compileUnion(operator, context);
    case 'join':
      return compileJoin(operator, needed, context);
    case 'aggregate':
      return compileAggregate(operator, context);
    case 'over':
      return compileOver(operator, needed, context);
  }
}

async function print(values: Named[], { syntax }: CompileContext): Promise<string[]> {
  const printed: string[] = [];
  for (const { expression } of values) printed.push(await syntax.printExpression(expression));
  return printed;
}

/** The fields of a relation's stored rows, hidden ones too. */
export function fieldsOfShape({ columns, key, window, time, order }: Omit<Shape, 'types'>): string[] {
  const hidden = [...key, ...(window ? [window.fields.at] : []), ...(time ? [time.field] : []), ...fieldsIn(order)];
  return unique([...columns.map(({ field }) => field), ...hidden]);
}

/** Frozen windows stay, so what reads them does not notice their stream's retention. */
export function expiryOf({ expiry }: Shape): Shape['expiry'] {
  return expiry?.effect === 'rows' ? expiry : undefined;
}

function compileScan({ relation, fields, sortedBy }: Scan, context: CompileContext): Flow {
  const shape = context.shapeOf(relation);
  const { columns, key, arrival, window, time, sequence } = shape;
  const bound = [...columns.map(({ field }) => field), ...sortedBy];
  const names = new Map(bound.map((field, index) => [field, fields[index] as string] as const).reverse());
  const renamed = (field: string): string => {
    if (!names.has(field)) names.set(field, context.newField());
    return names.get(field) as string;
  };
  const hidden = fieldsOfShape(shape).filter((field) => !names.has(field));
  const list = [
    ...bound.map((field, index) => `${identifier(field)} AS ${fields[index]}`),
    ...hidden.map((field) => `${identifier(field)} AS ${renamed(field)}`),
  ];
  return {
    branches: [{ source: relation, select: (rows) => `SELECT ${list.join(', ')}, _diff FROM (${rows})` }],
    fields: [...fields, ...hidden.map(renamed)],
    key: key.map(renamed),
    naturalKey: shape.naturalKey,
    arrival: arrival.map(renamed),
    appendOnly: shape.appendOnly,
    sequence: sequence && renamed(sequence),
    // Windows can be frozen only over rows that never change.
    time: time && { field: renamed(time.field), origin: shape.appendOnly ? time.origin : undefined },
    window: window && {
      ...window,
      origin: shape.appendOnly ? window.origin : undefined,
      keys: window.keys.map(renamed),
      fields: { start: renamed(window.fields.start), end: renamed(window.fields.end), at: renamed(window.fields.at) },
    },
    expiry: expiryOf(shape),
  };
}

/** Equal rows are told apart by a count. The last field is a row's place in the result's own order. */
async function compileOpaque({ sql, relations, fields, reason }: Opaque, context: CompileContext): Promise<Flow> {
  const orders: string[] = [];
  for (const name of relations) orders.push(await orderSql(context.shapeOf(name).order ?? [], context.syntax));
  const [copy, place] = [context.newField(), context.newField()];
  const key = [...fields, copy];
  const ordered = relations.length > 0 && (/\bORDER BY\b/.test(sql) || orders.some(Boolean));
  const stored = ordered ? [...key, place] : key;
  const stage: WholeStage = {
    kind: 'whole',
    id: stageId(context),
    relations: unique(relations),
    body: (rowsOf) => {
      const visible = relations.map((name, index) => sortedRows(context.shapeOf(name), rowsOf(name), orders[index]));
      return `SELECT ${fields.join(', ')}, row_number() OVER (PARTITION BY ${fields.join(', ')} ORDER BY ${place}) AS ${copy}${ordered ? `, ${place}` : ''}
        FROM (SELECT *, row_number() OVER () AS ${place} FROM (${withRelations(sql, visible)}) AS __whole(${fields.join(', ')}))`;
    },
    output: { fields: stored, key, hashed: [] },
  };
  context.stages.push(stage);
  if (relations.length > 0) context.notes.set(stage.id, () => `recomputes the whole view, as ${reason}`);
  const [expiry] = relations.flatMap((name) => expiryOf(context.shapeOf(name)) ?? []);
  return {
    branches: sourceBranch(stage.id),
    fields: stored,
    key,
    naturalKey: false,
    arrival: [],
    // A constant gives its rows once.
    appendOnly: relations.length === 0,
    expiry: expiry && { ...expiry, effect: 'totals' },
  };
}

/** Stored rows under the names that users know. */
export function visibleRows({ columns }: Pick<Shape, 'columns'>, rows: string, more: string[] = []): string {
  const list = columns.map(({ name, field }) => `${identifier(field)} AS ${identifier(name)}`);
  return `SELECT ${[...list, ...more].join(', ')} FROM (${rows})`;
}

export function sortedRows(shape: Shape, rows: string, order: string | undefined): string {
  return `${visibleRows(shape, rows)}${order ? ` ORDER BY ${order}` : ''}`;
}

async function compileUnnest(unnest: Unnest, needed: string[], context: CompileContext): Promise<Flow> {
  const { lists, ordinal, keepEmpty } = unnest;
  const input = await context.compile(unnest.input, [...needed, ...fieldsIn(lists)]);
  const printed = await print(lists, context);
  const items = printed.map((sql, index) => `unnest(${sql}) AS ${lists[index]?.field}`);
  const length = `greatest(${printed.map((sql) => `len(${sql})`).join(', ')}, 0)`;
  const ordinals = `unnest(CASE WHEN ${keepEmpty} AND ${length} = 0 THEN [NULL] ELSE range(1, ${length} + 1) END)`;
  const list = [...items, `${ordinals} AS ${ordinal}`].join(', ');
  const flow = extend(input, (rows) => `SELECT *, ${list} FROM (${rows})`, [...namesOf(lists), ordinal]);
  return { ...flow, key: [...input.key, ordinal], naturalKey: false };
}

async function compileWindow(window: Windowing, needed: string[], context: CompileContext): Promise<Flow> {
  const { spec, time, fields } = window;
  const input = await context.compile(window.input, [...needed, time]);
  const flow = extend(input, (rows) => windowedRows(rows, spec, { time, keys: [], fields }), Object.values(fields));
  const copies = windowsPerRow(spec) > 1;
  return {
    ...flow,
    key: copies ? [...input.key, fields.start] : input.key,
    naturalKey: input.naturalKey && !copies,
    window: windowOver(input, window),
    expiry: input.expiry?.effect === 'windows' ? { ...input.expiry, effect: 'totals' } : input.expiry,
  };
}
