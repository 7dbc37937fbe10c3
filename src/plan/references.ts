// Finds what a SELECT reads, and refuses whatever is not one of the project's relations.
import {
  argumentsOf,
  baseTable,
  columnName,
  type Expression,
  objectsIn,
  overwrite,
  type QueryNode,
  type TableRef,
} from '../sql/ast.ts';
import { identifier } from '../sql/quote.ts';
import { mistake, type Syntax } from '../sql/syntax.ts';
import type { Interval } from './interval.ts';
import { sameName } from './names.ts';
import { type WindowSpec, windowedRows, windowSpec } from './windows.ts';

/** One mention of a relation. The tree names it `placeholder(index)` from here on. */
export interface Reference {
  /** In lower case. */
  name: string;
  position: number | undefined;
  lastWindow: boolean;
  /** Of a named query that is called. */
  arguments?: Expression['arguments'];
}

/** TUMBLE, HOP or SESSION in place of its call. */
export interface WindowRef extends TableRef {
  type: 'WINDOW';
  rows: TableRef;
  time: string;
  keys: Expression[];
  spec: WindowSpec;
}

export interface Resolved {
  node: QueryNode;
  references: Reference[];
  /** The SQL of each window's length, which the tree has only as a value. */
  evaluated: string[];
}

const placeholder = (index: number): string => `__relation${index}`;

export function referenceIndex(table: TableRef): number | undefined {
  const match = /^__relation(\d+)$/.exec(table.table_name ?? '');
  return match ? Number(match[1]) : undefined;
}

const queryTypes = new Set(['SELECT_NODE', 'SET_OPERATION_NODE', 'RECURSIVE_CTE_NODE', 'CTE_NODE']);
const pureTableFunctions = new Set(['range', 'generate_series', 'unnest', 'json_each', 'json_tree', 'repeat']);
const usage: Record<string, string> = {
  TUMBLE: 'TUMBLE(relation, time_column, INTERVAL 1 MINUTE)',
  HOP: 'HOP(relation, time_column, INTERVAL 5 SECOND, INTERVAL 1 MINUTE), with the slide first',
  SESSION: 'SESSION(relation, time_column, INTERVAL 30 MINUTE, key, ...)',
  LAST_WINDOW: 'LAST_WINDOW(view)',
};

/** Whether a table function reads nothing but its arguments. What a macro of the project reads is up to the project. */
export async function isReadable(name: string, syntax: Syntax): Promise<boolean> {
  return pureTableFunctions.has(name) || (await syntax.kindOf(name)) === 'table_macro';
}

/** `queries` names those that may be called like table functions. */
export async function resolveReferences(
  root: QueryNode,
  syntax: Syntax,
  timeZone: string,
  queries?: ReadonlyMap<string, unknown>,
): Promise<Resolved> {
  const references: Reference[] = [];
  const evaluated: string[] = [];
  const qualifiers = new Set(
    ([...objectsIn(root)] as unknown as Expression[]).map(({ column_names, relation_name }) =>
      (relation_name ?? column_names?.slice(0, -1)[0])?.toLowerCase(),
    ),
  );

  async function walk(tree: unknown, ctes: string[]): Promise<unknown> {
    if (typeof tree !== 'object' || tree === null) return tree;
    if ('cte_map' in tree) return walkQuery(tree as QueryNode, ctes);
    const table = tree as TableRef;
    if (table.type === 'BASE_TABLE') return named(table, table.qualified_name?.path ?? [], ctes);
    if (table.type === 'TABLE_FUNCTION') return tableFunction(table, ctes);
    if (table.type === 'SHOW_REF' && !('query' in table && table.query)) throw mistake('SHOW is not a SELECT', 0);
    return walkFields(tree, ctes);
  }

  async function walkFields<T extends object>(tree: T, ctes: string[]): Promise<T> {
    const copy = (Array.isArray(tree) ? [] : {}) as Record<string, unknown>;
    for (const [key, value] of Object.entries(tree)) copy[key] = await walk(value, ctes);
    return copy as T;
  }

  async function walkQuery(node: QueryNode, outer: string[]): Promise<QueryNode> {
    if (!queryTypes.has(node.type)) throw mistake('only a SELECT can be used here', 0);
    const ctes = node.cte_name ? [...outer, node.cte_name.toLowerCase()] : [...outer];
    const map: QueryNode['cte_map']['map'] = [];
    for (const { key, value } of node.cte_map.map) {
      map.push({ key, value: await walkFields(value, [...ctes]) });
      ctes.push(key.toLowerCase());
    }
    if (node.type !== 'RECURSIVE_CTE_NODE')
      return { ...(await walkFields({ ...node, cte_map: null }, ctes)), cte_map: { map } };
    // Only the second half of a recursive CTE can read it. In the first, its name means what it did outside.
    const { left, ...rest } = node as QueryNode & { left: QueryNode };
    const first = await walk(left, ctes.toSpliced(outer.length, 1));
    return { ...(await walkFields({ ...rest, cte_map: null }, ctes)), left: first, cte_map: { map } } as QueryNode;
  }

  function named(table: TableRef, path: string[], ctes: string[], lastWindow = false): TableRef {
    const name = path.join('.').toLowerCase();
    if (path.length === 1 && ctes.includes(name) && !lastWindow) return table;
    references.push({ name, position: table.query_location, lastWindow });
    const { sample, column_name_alias } = table;
    const alias = table.alias || (path.at(-1) as string);
    return { ...baseTable(placeholder(references.length - 1), alias), sample, column_name_alias };
  }

  async function tableFunction(table: TableRef, ctes: string[]): Promise<TableRef> {
    const call = table.function as Expression;
    const name = (call.function_name ?? '').toUpperCase();
    const position = table.query_location ?? call.query_location;
    if (!usage[name]) {
      const lower = (call.function_name ?? '').toLowerCase();
      if (queries?.has(lower)) {
        if (table.with_ordinality === 'WITH_ORDINALITY')
          throw mistake('a query cannot be read WITH ORDINALITY', position, 'Select row_number() OVER () from it.');
        const read = named({ ...table, query_location: position }, [lower], []);
        (references.at(-1) as Reference).arguments = call.arguments;
        return read;
      }
      if (await isReadable(lower, syntax)) return walkFields(table, ctes);
      throw mistake(
        `${lower}() cannot be read here: only the project's streams, tables and views can`,
        position,
        "To read a file, declare a stream or table WITH (connector = 'file').",
      );
    }
    const misuse = (): Error => mistake(`wrong arguments to ${name}`, position, `Write ${usage[name]}.`);
    const [relation, time, ...rest] = argumentsOf(call);
    const path = relation?.column_names;
    const located = { ...table, query_location: relation?.query_location };
    if (name === 'LAST_WINDOW') {
      if (!path || time) throw misuse();
      return named(located, path, ctes, true);
    }
    const intervals = rest.splice(0, name === 'HOP' ? 2 : 1);
    const qualified = time?.column_names?.length === 2 && sameName(time.column_names[0], path?.at(-1));
    const timeName = qualified ? time?.column_names?.[1] : columnName(time);
    const complete = intervals.length === (name === 'HOP' ? 2 : 1) && (name === 'SESSION' || rest.length === 0);
    if (!timeName || !complete || !(path || relation?.subquery)) throw misuse();
    const rows: TableRef = path
      ? named({ ...baseTable(path.at(-1) as string, ''), query_location: located.query_location }, path, ctes)
      : await walkFields({ type: 'SUBQUERY', alias: '', sample: null, subquery: relation?.subquery }, ctes);
    const lengths: Interval[] = [];
    for (const interval of intervals) lengths.push(await evaluate(interval).catch(() => Promise.reject(misuse())));
    const window: WindowRef = {
      type: 'WINDOW',
      // As a table's name, it would hide a column alias of the same name, as in `count(*) AS sightings`.
      alias: table.alias || (path?.slice(-1).find((last) => qualifiers.has(last.toLowerCase())) ?? ''),
      sample: table.sample,
      column_name_alias: table.column_name_alias,
      query_location: position,
      rows,
      time: timeName,
      keys: await walkFields(rest, ctes),
      spec: windowSpec(name, lengths, timeZone, position),
    };
    return window;
  }

  async function evaluate(interval: Expression): Promise<Interval> {
    if ([...objectsIn(interval)].some((node) => node.class === 'SUBQUERY')) throw new Error('not a constant');
    const sql = await syntax.printExpression(interval);
    evaluated.push(sql);
    return syntax.evaluate<Interval>(
      `SELECT (12 * year(i) + month(i))::INTEGER AS months, day(i)::INTEGER AS days,
         epoch_us(i - to_months(months) - to_days(days)) / 1000 AS ms
       FROM (SELECT (${sql})::INTERVAL AS i) WHERE i IS NOT NULL`,
    );
  }

  return { node: await walkQuery(root, []), references, evaluated };
}

/** The SELECT as plain SQL that reads its placeholders. */
export async function plainSql(resolved: QueryNode, syntax: Syntax): Promise<string> {
  const node = structuredClone(resolved);
  const windows = [...objectsIn(node)].filter((object) => object.type === 'WINDOW' && 'spec' in object);
  for (const window of windows.reverse() as unknown as WindowRef[]) {
    const keys: string[] = [];
    for (const key of window.keys) keys.push(await syntax.printExpression(key));
    const fields = { start: '__start', end: '__end', at: '__end_ms' };
    const input = `SELECT * FROM __rows`;
    const rows = windowedRows(input, window.spec, { time: identifier(window.time), keys, fields });
    const expanded = await syntax.parse(
      `SELECT * EXCLUDE (__start, __end), __start AS window_start, __end AS window_end
       FROM (SELECT COLUMNS(lambda c: lower(c) NOT IN ('window_start', 'window_end', '__end_ms')) FROM (${rows}))`,
    );
    const reader = [...objectsIn(expanded)].find((object) => (object.from_table as TableRef)?.table_name === '__rows');
    Object.assign(reader as object, { from_table: window.rows });
    const { alias, sample, column_name_alias } = window;
    overwrite(window, { type: 'SUBQUERY', alias, sample, column_name_alias, subquery: { node: expanded } });
  }
  return syntax.print(node);
}

/** Makes plain SQL runnable, given a SELECT for each of its references. */
export function withRelations(sql: string, relations: string[]): string {
  const ctes = relations.map((select, index) => `${placeholder(index)} AS NOT MATERIALIZED (${select})`);
  return `${ctes.length > 0 ? `WITH ${ctes.join(', ')} ` : ''}SELECT * FROM (${sql})`;
}

/** Plain SQL that reads `count` placeholders. `select` gets a SELECT of each, and may define placeholders of its own. */
export function readingPlaceholders(count: number, select: (sources: string[]) => string): string {
  const names = Array.from({ length: count }, (_, index) => `__source${index}`);
  const ctes = names.map((name, index) => `${name} AS NOT MATERIALIZED (FROM ${placeholder(index)})`);
  return `${count > 0 ? `WITH ${ctes.join(', ')} ` : ''}SELECT * FROM (${select(names.map((name) => `FROM ${name}`))})`;
}
