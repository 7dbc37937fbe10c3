// A named query in the FROM clause of another query, or of ad-hoc SQL.
import { FreshetError } from '../error.ts';
import type { QueryDefinition } from '../project/model.ts';
import { suggest } from '../project/suggest.ts';
import { type Expression, objectsIn, type QueryNode } from '../sql/ast.ts';
import { mistake, type Syntax } from '../sql/syntax.ts';
import { sameName } from './names.ts';
import { type Reference, readingPlaceholders, withRelations } from './references.ts';

export interface Callable extends Pick<QueryDefinition, 'name' | 'parameters'> {
  node: QueryNode;
}

/** SQL for a parameter that a call does not give, in place of its DEFAULT. */
export type Offer = (query: Callable, parameter: Callable['parameters'][number]) => Promise<string | undefined>;

/** SQL for each parameter, by its name in lower case. */
export async function argumentsFor(
  query: Callable,
  call: Reference,
  syntax: Syntax,
  offer?: Offer,
): Promise<Map<string, string>> {
  const names = query.parameters.map(({ name }) => name);
  const usage = `Write ${query.name}(${names.map((name) => `${name} := ...`).join(', ')}).`;
  const given = new Map<string, Expression>();
  for (const [index, { name, expression }] of (call.arguments ?? []).entries()) {
    const position = expression.query_location;
    const known = name ? names.find((candidate) => sameName(candidate, name)) : names[index];
    if (!known && name) throw mistake(`"${query.name}" has no parameter "${name}"`, position, suggest(name, names));
    if (!known) throw mistake(`too many arguments to "${query.name}"`, position, usage);
    if (given.has(known)) throw mistake(`the parameter "${known}" of "${query.name}" is given twice`, position, usage);
    given.set(known, expression);
  }
  const values = new Map<string, string>();
  for (const parameter of query.parameters) {
    const { name, type } = parameter;
    const argument = given.get(name);
    const value = argument
      ? await constantOf(argument, type, `the parameter "${name}" of "${query.name}"`, syntax)
      : ((await offer?.(query, parameter)) ?? parameter.default);
    if (value === undefined)
      throw mistake(`"${query.name}" needs the parameter "${name}" (${type})`, call.position, usage);
    values.set(name.toLowerCase(), `(${value})::${type}`);
  }
  return values;
}

/** It is tried by itself, since within the query a name in it could mean one of that query's columns. */
async function constantOf(argument: Expression, type: string, what: string, syntax: Syntax): Promise<string> {
  const sql = await syntax.printExpression(argument);
  const fits =
    ![...objectsIn(argument)].some((node) => node.class === 'SUBQUERY') &&
    (await syntax.evaluate(`SELECT hash((${sql})::${type})`).catch(() => false));
  if (fits) return sql;
  throw mistake(`${what} must be a constant ${type}`, argument.query_location, 'It cannot read columns or relations.');
}

/** A mistake inside a query, placed at its call. */
export function atCall(error: unknown, { position }: Reference): unknown {
  return error instanceof FreshetError ? mistake(error.message, position, error.hint) : error;
}

/**
 * Makes one SELECT of another and of the queries that it calls. `callees` has a place for each of its references.
 * The result has the references of each callee in that place. None of them sees another's WITH clause.
 */
export function withCallees(sql: string, callees: ({ sql: string; references: unknown[] } | undefined)[]): string {
  if (!callees.some(Boolean)) return sql;
  const count = callees.reduce((sum, callee) => sum + (callee?.references.length ?? 1), 0);
  return readingPlaceholders(count, (sources) =>
    withRelations(
      sql,
      callees.map((callee) =>
        callee ? withRelations(callee.sql, sources.splice(0, callee.references.length)) : (sources.shift() as string),
      ),
    ),
  );
}
