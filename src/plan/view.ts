import { digestOf } from '../digest.ts';
import { FreshetError, messageOf } from '../error.ts';
import { volatileFunctions } from '../project/volatile.ts';
import { ascending, type Expression, objectsIn, type QueryNode } from '../sql/ast.ts';
import type { Column } from '../sql/database.ts';
import { mistake, type Syntax } from '../sql/syntax.ts';
import type { BindContext, Bound } from './bind-context.ts';
import { bindScan } from './bind-from.ts';
import { bindQuery } from './bind-query.ts';
import type { ViewPlan } from './catalog.ts';
import { type Catalog, emptyRows, emptyVisibleRows, lookUpRelation, type RelationPlan } from './catalog.ts';
import { calledName, readsClock } from './clock-calls.ts';
import { compile, expiryOf } from './compile.ts';
import { type CompileContext, type Flow, seal, stageId, storedFields, unique } from './flow.ts';
import { unsupported } from './names.ts';
import { fieldsIn } from './operators.ts';
import { plainSql, type Resolved, withRelations } from './references.ts';
import { goesByPosition } from './row-order.ts';
import { orderSql } from './shortlist.ts';
import { added, batchOf, type Shape, type Stage, unionOf } from './stages.ts';

export interface PlanContext {
  syntax: Syntax;
  catalog: Catalog;
  timeZone: string;
}

export interface ViewRequest extends Pick<Resolved, 'node' | 'references'> {
  id: string;
  name: string;
  /** The SELECT, without comments and in one spelling. */
  text: string;
  retentionMs?: number;
}

type Compiled = Pick<ViewPlan, 'stages' | 'shape' | 'order' | 'notes'>;

/** Throws the mistake if the SELECT has one. A SELECT that is not understood is recomputed whole. */
export async function planView(request: ViewRequest, context: PlanContext): Promise<ViewPlan> {
  const { syntax, catalog } = context;
  const { id, name, node, references, retentionMs } = request;
  await refuseVarying(request, syntax);
  const read = references.map((reference) => catalog.get(reference.name) ?? lookUpRelation(catalog, reference));
  const sql = await plainSql(node, syntax);
  const columns = await syntax.describe(
    withRelations(
      sql,
      read.map(({ shape }) => emptyVisibleRows(shape)),
    ),
  );

  // An aggregate such as `list` has to be in sight to be given an order.
  const exposed = await syntax.exposed(node, (call) => call.class === 'FUNCTION' && goesByPosition(call));
  const attempt = (shapeOf: (relation: string) => Shape): Promise<Compiled> =>
    compileView(request, columns, shapeOf, syntax, async (binder) =>
      bindQuery(exposed, { ...binder, aggregates: await aggregatesIn(exposed, syntax) }),
    );
  const stored = (relation: string): Shape => (catalog.get(relation) as RelationPlan).shape;
  let recomputedWhole = false;
  let compiled: Compiled;
  try {
    compiled = await attempt(stored);
    const { appendOnly, expiry } = compiled.shape;
    const origin = compiled.shape.time?.origin;
    if (expiry?.effect === 'rows') {
      // Events that expire are taken back like any other row.
      compiled = await attempt((relation) => ({
        ...stored(relation),
        ...(expiryOf(stored(relation)) && { appendOnly: false }),
      }));
      const { time } = compiled.shape;
      Object.assign(compiled.shape, { appendOnly, time: time && { ...time, origin } });
    }
  } catch (error) {
    recomputedWhole = true;
    const reason =
      error instanceof FreshetError ? error.message : `it cannot be split (${messageOf(error).split('\n')[0]})`;
    compiled = await compileView(request, columns, stored, syntax, async ({ newField }) => {
      const outputs = columns.map((column) => ({ name: column.name, field: newField() }));
      const fields = outputs.map(({ field }) => field);
      const relations = references.map((reference) => reference.name);
      return { operator: { kind: 'opaque', sql, relations, fields, reason }, outputs, order: [] };
    });
  }
  const macros = await syntax.macroBodies(node);
  return {
    ...compiled,
    kind: 'view',
    id,
    name,
    // Lookup tables tend to stand last, and a join does least work when they are filled first.
    sources: unique(read.map((relation) => relation.id)).reverse(),
    inputs: unique(read.flatMap(({ inputs }) => inputs)),
    meaning: digestOf([request.text, columns, context.timeZone, read.map(({ meaning }) => meaning), macros]),
    retentionMs,
    keepsExpired: false,
    hasSinks: false,
    ranked: [...objectsIn(node)].some(
      ({ class: kind, function_name }) => kind === 'WINDOW' && /row_number|rank/.test(`${function_name}`),
    ),
    recomputedWhole,
  };
}

async function refuseVarying({ node, references }: ViewRequest, syntax: Syntax): Promise<void> {
  const hint = 'A view depends on its input alone. Use a query, or store the value with DEFAULT on a column.';
  const latest = references.find(({ lastWindow }) => lastWindow);
  if (latest) throw mistake('LAST_WINDOW cannot be used in a view', latest.position, 'Use it in a query.');
  for (const object of objectsIn(node)) {
    const { function_name, query_location } = object as Partial<Expression>;
    for (const inner of [object, ...(await syntax.throughMacros({ function_name }))]) {
      const name = calledName(inner) ?? '';
      if (!readsClock(inner) && !volatileFunctions.has(name) && name !== 'watermark') continue;
      const through = function_name && function_name !== name ? `, which ${function_name}() calls,` : '';
      throw mistake(
        `${name}${inner.function_name ? '()' : ''}${through} cannot be used in a view`,
        query_location,
        hint,
      );
    }
    if (object.sample) throw mistake('a sample cannot be used in a view', undefined, hint);
  }
}

async function aggregatesIn(node: QueryNode, syntax: Syntax): Promise<Set<string>> {
  const calls = [...objectsIn(node)].filter((object) => object.class === 'FUNCTION');
  const aggregates = new Set<string>();
  for (const name of unique(calls.map((call) => call.function_name as string))) {
    const kind = await syntax.kindOf(name);
    if (kind === 'aggregate') aggregates.add(name);
    if (kind === 'opaque' && name !== 'unnest') throw unsupported(`the macro ${name}()`);
  }
  return aggregates;
}

async function compileView(
  request: ViewRequest,
  columns: Column[],
  shapeOf: (relation: string) => Shape,
  syntax: Syntax,
  bind: (context: Omit<BindContext, 'aggregates'>) => Promise<Bound>,
): Promise<Compiled> {
  let fieldCount = 0;
  const newField = (): string => `__f${fieldCount++}`;
  const names = new Map<string, string>();
  const bound = await bind({
    syntax,
    references: request.references,
    ctes: new Map(),
    newField,
    bindQuery,
    scan(relation) {
      const scan = bindScan(relation, shapeOf(relation), newField);
      for (const { name, field } of scan.outputs) names.set(field, name);
      return scan;
    },
  });
  for (const { name, field } of bound.outputs) names.set(field, name);

  const stages: Stage[] = [];
  const empty = (source: string): string => batchOf(stages, source, (relation) => emptyRows(shapeOf(relation)));
  const context: CompileContext = {
    syntax,
    stages,
    notes: new Map(),
    shapeOf,
    newField,
    nameOf: (field) => names.get(field),
    keepsTime: request.retentionMs !== undefined,
    compile: (operator, needed) => compile(operator, needed, context),
    async typesOf(expressions, flows) {
      const from = flows.map(({ branches }) => `(${unionOf(branches, (source) => added(empty(source)))})`);
      return (await syntax.describe(`SELECT ${expressions.join(', ')} FROM ${from.join(', ')}`)).map(
        ({ type }) => type,
      );
    },
  };
  const whole = bound.operator.kind === 'opaque';
  const needed = [...bound.outputs.map(({ field }) => field), ...fieldsIn(bound.order)];
  const compiled = await context.compile(bound.operator, needed);
  const flow = whole ? compiled : store(compiled, needed, context);

  const described = await syntax.describe(empty((stages.at(-1) as Stage).id));
  const types = Object.fromEntries(described.map(({ name, type }) => [name, type]));
  const same = bound.outputs.every(({ field }, index) => types[field] === columns[index]?.type);
  if (!whole && (!same || columns.length !== bound.outputs.length))
    throw unsupported('values that change type when stored');
  const { key, naturalKey, arrival, appendOnly, sequence, window, time, expiry } = flow;
  const order = whole ? flow.fields.filter((field) => !key.includes(field)).map(ascending) : bound.order;
  return {
    stages,
    shape: {
      columns: columns.map((column, index) => ({ ...column, field: bound.outputs[index]?.field as string })),
      ...{ types, key, naturalKey, arrival, appendOnly, sequence, window, expiry, order },
      time: time && types[time.field] ? time : undefined,
    },
    order: await orderSql(order, syntax),
    notes: [...context.notes.values()].map((note) => note()),
  };
}

/** Gives the result a place: the last stage's own, or a copy. */
function store(flow: Flow, needed: string[], context: CompileContext): Flow {
  if (flow.open) return seal(flow, needed, context);
  const fields = storedFields(flow, needed, context);
  const id = stageId(context);
  const hashed = flow.appendOnly || flow.sequence ? [] : flow.key;
  const output = { fields, key: flow.key, hashed, at: flow.window?.fields.at };
  context.stages.push({ kind: 'copy', id, input: flow.branches, retracts: !flow.appendOnly, output });
  context.notes.set(id, () => (flow.appendOnly || flow.sequence ? 'appends each new row' : 'applies each changed row'));
  return { ...flow, fields };
}
