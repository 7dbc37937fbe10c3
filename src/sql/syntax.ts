import { LRUCache } from 'lru-cache';
import { FreshetError } from '../error.ts';
import { columnName, type Expression, objectsIn, type QueryNode, rewrite, type SelectNode } from './ast.ts';
import type { Column, Connection } from './database.ts';
import { builtinNames } from './functions.ts';
import { identifier } from './quote.ts';

/** A mistake at a byte offset of the SQL. */
export function mistake(message: string, position: number | undefined, hint?: string): FreshetError {
  return new FreshetError('invalid', message, { hint, cause: { position } });
}

export function positionOf(error: unknown): number | undefined {
  return error instanceof FreshetError ? (error.cause as { position?: number } | undefined)?.position : undefined;
}

/** DuckDB wants a decimal point in each double of a tree, and JavaScript writes none for a whole number. */
const wholeDouble = /("sample_rate":|"id":"DOUBLE","type_info":null},"is_null":false,"value":)-?\d+(?=[,}])/g;

interface Serialized {
  error: boolean;
  error_type: string;
  error_message: string;
  position?: string;
  statements: { node: QueryNode }[];
}

interface FunctionFacts {
  name: string;
  kind: string;
  body: string | null;
  parameters: string[];
  internal: boolean;
}

/** DuckDB's parser and binder, which the planner asks instead of having its own. It reads no data. */
export class Syntax {
  readonly #connection: Connection;
  /** A query is planned at each read, mostly with the same questions. */
  readonly #answers = new LRUCache<string, object | string>({
    maxSize: 2 << 20,
    sizeCalculation: (answer, question) => question.length + (typeof answer === 'string' ? answer.length : 100),
  });
  #functions: Promise<Map<string, FunctionFacts[]>> | undefined;
  #emptySelect: Promise<QueryNode> | undefined;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  async parse(sql: string): Promise<QueryNode> {
    return JSON.parse(await this.#remembered(`parse ${sql}`, async () => JSON.stringify(await this.#parse(sql))));
  }

  async #parse(sql: string): Promise<QueryNode> {
    const json = await this.#connection.apply('json_serialize_sql($1::VARCHAR)', sql);
    // An unknown place is the greatest 64-bit integer, which a JavaScript number cannot hold.
    const parsed: Serialized = JSON.parse(json, (key, value) =>
      key.startsWith('query_location') && value > 2 ** 31 ? undefined : value,
    );
    if (parsed.error && parsed.error_type === 'parser') {
      throw mistake(parsed.error_message, parsed.position === undefined ? undefined : Number(parsed.position));
    }
    const [statement, ...others] = parsed.error ? [] : parsed.statements;
    if (statement && others.length === 0) return statement.node;
    const hint = /\bpivot/i.test(sql) ? 'A PIVOT needs its values listed: ON column IN (...).' : undefined;
    throw mistake('expected exactly one SELECT', 0, hint);
  }

  async parseExpression(sql: string): Promise<Expression> {
    return ((await this.parse(`SELECT ${sql}`)) as SelectNode).select_list[0] as Expression;
  }

  async print(node: QueryNode): Promise<string> {
    const json = JSON.stringify({ error: false, statements: [{ node }] }).replace(wholeDouble, '$&.0');
    return this.#remembered(json, () => this.#connection.apply('json_deserialize_sql($1::VARCHAR::JSON)', json));
  }

  async printExpression(expression: Expression): Promise<string> {
    const name = columnName(expression);
    if (name) return identifier(name);
    this.#emptySelect ??= this.parse('SELECT 1');
    const select = { ...(await this.#emptySelect), select_list: [{ ...expression, alias: '' }] };
    return (await this.print(select)).slice('SELECT '.length);
  }

  describe(select: string): Promise<Column[]> {
    return this.#connection.describe(select);
  }

  /** The one row of a SELECT over constants. */
  evaluate<Row>(select: string): Promise<Row> {
    return this.#remembered(select, () => this.#connection.row<Row>(select));
  }

  /** Every object in a tree and in the macros that it calls. */
  async throughMacros(tree: unknown, seen: Set<string> = new Set()): Promise<Record<string, unknown>[]> {
    const objects = [...objectsIn(tree)];
    for (const { function_name: name } of [...objects]) {
      if (typeof name !== 'string' || seen.has(name)) continue;
      seen.add(name);
      for (const { kind, body } of await this.#overloads(name)) {
        if (!body) continue;
        const parsed = await (kind === 'table_macro' ? this.parse(body) : this.parseExpression(body));
        objects.push(...(await this.throughMacros(parsed, seen)));
      }
    }
    return objects;
  }

  /** Puts the bodies of the macros that hide a `sought` node in place of their calls. */
  async exposed<Tree>(tree: Tree, sought: (node: Expression) => boolean): Promise<Tree> {
    const bodies = new Map<unknown, Expression>();
    for (const call of objectsIn(tree) as Iterable<unknown> as Iterable<Expression>) {
      if (call.class !== 'FUNCTION' || sought(call)) continue;
      const inside = await this.throughMacros({ function_name: call.function_name });
      const body = (inside as unknown as Expression[]).some(sought) && (await this.#inlined(call));
      if (body) bodies.set(call, await this.exposed(body, sought));
    }
    return bodies.size > 0 ? rewrite(tree, (node) => bodies.get(node)) : tree;
  }

  /** A scalar macro's body, with a call's arguments in it, if the call gives each of them. */
  async #inlined(call: Expression): Promise<Expression | undefined> {
    const given = call.arguments ?? [];
    const overloads = await this.#overloads(call.function_name ?? '');
    const [macro, rival] = overloads.filter(
      ({ kind, parameters }) => kind === 'macro' && parameters.length === given.length,
    );
    if (!macro?.body || rival) return undefined;
    const values = new Map(
      given.map(({ name, expression }, index) => [(name || macro.parameters[index])?.toLowerCase(), expression]),
    );
    const body = rewrite(await this.parseExpression(macro.body), (node) => values.get(columnName(node)?.toLowerCase()));
    return { ...body, alias: call.alias };
  }

  /** Those of the project's own macros. Built-in ones may be written anew in a release, and mean the same. */
  async macroBodies(tree: unknown): Promise<string[]> {
    const names = new Set<string>();
    await this.throughMacros(tree, names);
    const overloads = await Promise.all([...names].map((name) => this.#overloads(name)));
    return overloads
      .flat()
      .flatMap(({ name, body, internal }) => (internal || builtinNames.has(name) ? [] : (body ?? [])));
  }

  /** What a call does to rows. It is `opaque` if it is or hides an UNNEST, or hides a window function. */
  async kindOf(name: string): Promise<'scalar' | 'aggregate' | 'opaque' | 'table_macro'> {
    if ((await this.#overloads(name)).some(({ kind }) => kind === 'table_macro')) return 'table_macro';
    const objects = await this.throughMacros({ function_name: name });
    const names = objects.flatMap(({ function_name }) => (function_name as string | undefined) ?? []);
    // A subquery's aggregates and UNNESTs are its own, but cannot be told from the others here.
    const nested = objects.some((node) => node.class === 'SUBQUERY');
    if (objects.some((node) => node.class === 'WINDOW') || names.some((inner) => /^un(nest|list)$/.test(inner))) {
      return 'opaque';
    }
    for (const inner of names) {
      if ((await this.#overloads(inner)).some(({ kind }) => kind === 'aggregate'))
        return nested ? 'opaque' : 'aggregate';
    }
    return 'scalar';
  }

  async #remembered<Answer>(question: string, ask: () => Promise<Answer>): Promise<Answer> {
    const answer = (this.#answers.get(question) as Answer | undefined) ?? (await ask());
    this.#answers.set(question, answer as object | string);
    return answer;
  }

  async #overloads(name: string): Promise<FunctionFacts[]> {
    this.#functions ??= this.#connection
      .rows<FunctionFacts>(
        `SELECT DISTINCT lower(function_name) AS name, function_type AS kind, macro_definition AS body, internal,
         CASE WHEN body IS NULL THEN [] ELSE parameters END AS parameters
       FROM duckdb_functions() WHERE kind IN ('aggregate', 'macro') OR (kind = 'table_macro' AND NOT internal)
       ORDER BY ALL`,
      )
      .then((all) => Map.groupBy(all, (facts) => facts.name));
    return (await this.#functions).get(name.toLowerCase()) ?? [];
  }
}
