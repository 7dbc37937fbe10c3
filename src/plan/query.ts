// Queries and ad-hoc SQL run as plain SQL over stored rows. What depends on the moment becomes a constant first.

import {
  argumentsOf,
  columnName,
  type Expression,
  objectsIn,
  overwrite,
  type QueryNode,
  type SelectNode,
} from '../sql/ast.ts';
import { literal, timestampLiteral } from '../sql/quote.ts';
import { mistake, type Syntax } from '../sql/syntax.ts';
import { type Catalog, lookUpRelation, type RelationPlan } from './catalog.ts';
import { clockValue, readsClock } from './clock-calls.ts';
import { argumentsFor, atCall, type Callable, type Offer, withCallees } from './query-calls.ts';
import { plainSql, type Reference, resolveReferences } from './references.ts';
import { type TimeRange, timeRanges } from './time-ranges.ts';
import type { PlanContext } from './view.ts';

export interface Moment {
  now: number;
  /** In epoch milliseconds, on the scale of the time column: local time for a TIMESTAMP. */
  watermarkOf(relation: RelationPlan): number;
}

export interface CompiledQuery {
  /** Reads its references through `withRelations`. */
  sql: string;
  references: { relation: RelationPlan; lastWindow: boolean; time: TimeRange | undefined }[];
  /** The relations whose watermarks it reads, which move with the clock. */
  watermarks: RelationPlan[];
  usesClock: boolean;
  /** Expressions that `sql` has only as values. */
  evaluated: string[];
}

export interface QueryContext extends PlanContext {
  /** The named queries that it may read, by name in lower case. */
  queries?: ReadonlyMap<string, Callable>;
  offer?: Offer;
  /** The queries by way of which this one is read. */
  callers?: string[];
}

/** The type of the time that a relation's watermark is in, if all its streams have one. */
export function watermarkType(catalog: Catalog, relation: RelationPlan): string | undefined {
  const types = watermarkedInputs(catalog, relation).map(({ shape }) => shape.types[shape.time?.field ?? '']);
  return types.includes(undefined) ? undefined : types[0];
}

/** The inputs that hold a relation's watermark back. Tables do so only if there is no stream. */
export function watermarkedInputs(catalog: Catalog, { inputs }: RelationPlan): RelationPlan[] {
  const all = inputs.map((id) => catalog.get(id) as RelationPlan);
  const streams = all.filter((input) => input.kind === 'input' && input.spec.kind === 'stream');
  return streams.length > 0 ? streams : all;
}

export function requireWatermark(catalog: Catalog, relation: RelationPlan, use: string, position?: number): string {
  const type = watermarkType(catalog, relation);
  if (type) return type;
  const lacking = watermarkedInputs(catalog, relation).find(({ shape }) => !shape.time) ?? relation;
  throw mistake(
    `${use} needs a watermark, and "${lacking.name}" has none`,
    position,
    'Add one to its columns, as in WATERMARK FOR ts AS ts - INTERVAL 5 SECOND.',
  );
}

/** Names each unnamed column after its SQL as written, where that is about to be filled with values. */
async function named(written: QueryNode, syntax: Syntax): Promise<QueryNode> {
  const query = structuredClone(written);
  for (const item of [...objectsIn(query)].flatMap((node) => (node as Partial<SelectNode>).select_list ?? [])) {
    if (item.alias || item.class === 'STAR') continue;
    const varies = (await syntax.throughMacros(item)).some(
      (node) => node.class === 'PARAMETER' || node.function_name === 'watermark' || readsClock(node),
    );
    if (varies) item.alias = columnName(item) ?? (await syntax.printExpression(item));
  }
  return query;
}

/** Puts SQL in place of nodes. Innermost first, since the argument of one may be another. */
async function filled(
  query: QueryNode,
  syntax: Syntax,
  sqlFor: (node: Expression) => Promise<string | undefined>,
): Promise<QueryNode> {
  for (const node of [...objectsIn(query)].reverse() as unknown as Expression[]) {
    const sql = await sqlFor(node);
    if (sql) overwrite(node, { ...(await syntax.parseExpression(sql)), alias: node.alias });
  }
  return query;
}

function parameterFor(node: Expression, parameters: ReadonlyMap<string, string>): string | undefined {
  if (node.class !== 'PARAMETER') return undefined;
  const value = parameters.get(node.identifier?.toLowerCase() ?? '');
  if (value) return value;
  const hint = 'Declare it, as in CREATE QUERY name(parameter DOUBLE) AS ...';
  throw mistake(`unknown parameter $${node.identifier}`, node.query_location, hint);
}

/** `parameters` holds a SQL expression for each. */
export async function compileQuery(
  written: QueryNode,
  parameters: ReadonlyMap<string, string>,
  moment: Moment,
  context: QueryContext,
): Promise<CompiledQuery> {
  const { syntax, catalog, timeZone, queries } = context;
  const watermarks: RelationPlan[] = [];
  // Parameters first, since a DEFAULT may read the clock.
  const bound = await filled(await named(written, syntax), syntax, async (node) => parameterFor(node, parameters));
  const query = await syntax.exposed(bound, readsClock);
  const usesClock = (await syntax.throughMacros(query)).some(readsClock);

  async function constantFor(node: Expression): Promise<string | undefined> {
    const [argument] = argumentsOf(node);
    if (readsClock(node)) return clockValue(node, `(${timestampLiteral(moment.now)})`, syntax);
    if (node.class !== 'FUNCTION' || node.function_name !== 'watermark') return undefined;
    const position = node.query_location;
    if (argument?.literal?.kind !== 'STRING')
      throw mistake('watermark() takes a name', position, "Write watermark('stream').");
    const relation = lookUpRelation(catalog, { name: argument.literal.text, position });
    const type = requireWatermark(catalog, relation, 'watermark()', position);
    const ms = moment.watermarkOf(relation);
    watermarks.push(relation);
    return `${Number.isFinite(ms) ? literal(new Date(ms).toISOString()) : 'NULL'}::${type}`;
  }

  const resolved = await resolveReferences(await filled(query, syntax, constantFor), syntax, timeZone, queries);
  const callees: (CompiledQuery | undefined)[] = [];
  for (const reference of resolved.references) callees.push(await compileCall(reference, moment, context));
  const relations = resolved.references.map((reference, index) => {
    if (callees[index]) return undefined;
    const relation = lookUpRelation(catalog, reference);
    if (!reference.lastWindow) return relation;
    if (!relation.shape.window) {
      const hint = 'It reads a view that groups by TUMBLE, HOP or SESSION windows.';
      throw mistake(`LAST_WINDOW needs windows, and "${relation.name}" has none`, reference.position, hint);
    }
    requireWatermark(catalog, relation, 'LAST_WINDOW', reference.position);
    return relation;
  });
  const ranges = await timeRanges(resolved.node, relations, syntax);
  return {
    sql: withCallees(await plainSql(resolved.node, syntax), callees),
    references: relations.flatMap((relation, index) =>
      relation
        ? { relation, lastWindow: !!resolved.references[index]?.lastWindow, time: ranges.get(index) }
        : (callees[index] as CompiledQuery).references,
    ),
    watermarks: [...watermarks, ...callees.flatMap((callee) => callee?.watermarks ?? [])],
    usesClock: usesClock || callees.some((callee) => callee?.usesClock),
    evaluated: [...resolved.evaluated, ...callees.flatMap((callee) => callee?.evaluated ?? [])],
  };
}

/** Nothing if the reference is not to a named query. */
async function compileCall(call: Reference, moment: Moment, context: QueryContext): Promise<CompiledQuery | undefined> {
  const { queries, syntax, offer, callers = [] } = context;
  const query = queries?.get(call.name);
  if (!query) return undefined;
  if (call.lastWindow)
    throw mistake(
      `LAST_WINDOW needs a view, and "${query.name}" is a query`,
      call.position,
      'Use it inside the query.',
    );
  const path = [...callers, query.name];
  if (callers.includes(query.name)) {
    const circle = path.slice(path.indexOf(query.name)).join(' -> ');
    throw mistake(
      `queries read each other in a circle: ${circle}`,
      call.position,
      'Let one of them read a view instead.',
    );
  }
  const values = await argumentsFor(query, call, syntax, offer);
  return compileQuery(query.node, values, moment, { ...context, offer: undefined, callers: path }).catch((error) =>
    Promise.reject(atCall(error, call)),
  );
}
