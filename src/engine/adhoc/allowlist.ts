// What ad-hoc SQL may call and read. The locked database is a second wall, but would tell its own settings.
import { isReadable } from '../../plan/references.ts';
import { clockFunctions } from '../../project/volatile.ts';
import { type Expression, objectsIn, type TableRef } from '../../sql/ast.ts';
import type { Connection } from '../../sql/database.ts';
import { mistake, type Syntax } from '../../sql/syntax.ts';

/** Besides these and the clock's, a function is allowed if DuckDB says that its result follows from its arguments. */
const unsteadyButHarmless = ['random', 'uuid', 'uuidv4', 'uuidv7', 'gen_random_uuid', 'error'];
/** DuckDB says so of these too, but they bind SQL that is given as text, look at the catalogue or tell of the build. */
const steadyButCurious = /^(json_serialize_plan|index_key|version|__internal_.*)$/;

export interface Allowlist {
  refusedFunctions: ReadonlySet<string>;
  /** DuckDB's own views that a bare name can reach, such as `pg_settings`. */
  systemViews: ReadonlySet<string>;
}

export async function allowlistOf(connection: Connection): Promise<Allowlist> {
  // The overloads that depend on the time zone are consistent only within a query.
  const functions = await connection.rows<{ name: string; steady: boolean }>(
    `SELECT lower(function_name) AS name,
       bool_or(stability = 'CONSISTENT') AND bool_and(stability <> 'VOLATILE' AND NOT has_side_effects) AS steady
     FROM duckdb_functions() WHERE function_type IN ('scalar', 'aggregate', 'window') GROUP BY ALL`,
  );
  const views = await connection.rows<{ name: string }>(
    `SELECT view_name AS name FROM duckdb_views() WHERE schema_name <> 'information_schema'`,
  );
  const allowed = ({ name, steady }: (typeof functions)[number]): boolean =>
    steady ? !steadyButCurious.test(name) : clockFunctions.has(name) || unsteadyButHarmless.includes(name);
  return {
    refusedFunctions: new Set(functions.filter((facts) => !allowed(facts)).map(({ name }) => name)),
    systemViews: new Set(views.map(({ name }) => name)),
  };
}

/** Refuses a tree that calls what is not allowed, also by way of macros. Its own relations are judged as they are resolved. */
export async function requireAllowed(tree: unknown, syntax: Syntax, allowlist: Allowlist): Promise<void> {
  const cleared = new Set<string>();
  for (const { function_name: name, query_location } of objectsIn(tree) as Iterable<Partial<Expression>>) {
    if (!name || cleared.has(name)) continue;
    for (const node of await syntax.throughMacros({ function_name: name })) {
      const refused = await refusedIn(node, syntax, allowlist);
      if (!refused) continue;
      const subject = refused === `${name.toLowerCase()}()` ? refused : `${name}(), which uses ${refused},`;
      throw refusal(subject, query_location);
    }
    cleared.add(name);
  }
}

/** Checks the text that will run, in case DuckDB reads it otherwise than the tree that it was printed from. */
export async function requireConfined(sql: string, syntax: Syntax, allowlist: Allowlist): Promise<void> {
  for (const node of await syntax.throughMacros(await syntax.parse(sql))) {
    const refused = await refusedIn(node, syntax, allowlist);
    if (refused) throw refusal(refused, undefined);
  }
}

async function refusedIn(node: object, syntax: Syntax, allowlist: Allowlist): Promise<string | undefined> {
  const { type, function: call, qualified_name, function_name } = node as Partial<TableRef & Expression>;
  if (type === 'SHOW_REF') return 'query' in node && node.query ? undefined : 'SHOW';
  if (type === 'TABLE_FUNCTION') {
    const name = call?.function_name?.toLowerCase() ?? '';
    return (await isReadable(name, syntax)) ? undefined : `${name}()`;
  }
  if (type === 'BASE_TABLE') {
    // What is left of these names a common table expression.
    const name = qualified_name?.path.join('.') ?? '';
    return qualified_name?.path.length !== 1 || allowlist.systemViews.has(name.toLowerCase()) ? `"${name}"` : undefined;
  }
  const name = function_name?.toLowerCase() ?? '';
  return allowlist.refusedFunctions.has(name) ? `${name}()` : undefined;
}

function refusal(subject: string, position: number | undefined): Error {
  const hint = "Ad-hoc SQL reads the project's relations, and nothing of the database or the machine.";
  return mistake(`${subject} is not allowed here`, position, hint);
}
