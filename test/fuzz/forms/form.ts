import type { Dialect } from '../dialects.ts';
import type { Random } from '../random.ts';

/** A `key` is an integer with many values in a large project. Floats are made whole, so results compare exactly. */
export type Type = 'key' | 'int' | 'text' | 'time' | 'list';

/** A column by its name, or any other expression. */
export interface Value {
  sql: string;
  type: Type;
}

export interface Source {
  /** A name, or a subquery in brackets. */
  from: string;
  columns: Value[];
  stream: boolean;
}

export interface Select {
  sql: string;
  columns: Value[];
  /** What `explain` must say of it, if it reads named relations. */
  stage: RegExp;
  /** How many rows it may write for a row with a new key and time, if it reads streams and tables. */
  reach?: number;
  /** How much it multiplies its sources' rows: 2 for a join, 1 for a few copies. */
  growth?: number;
}

export interface Context {
  random: Random;
  dialect: Dialect;
  /** So few rows that any join is affordable. */
  tiny: boolean;
  source(): Source;
}

export type Form = (context: Context) => Select;

/** Thrown by a form whose sources lack the columns that it needs. */
export class Unfit extends Error {}

export const ofType = (columns: Value[], ...types: Type[]) => columns.filter(({ type }) => types.includes(type));

export const scalars = (columns: Value[]) => columns.filter(({ type }) => type !== 'list');

export function one(random: Random, columns: Value[], ...types: Type[]): Value {
  const found = random.pick(ofType(columns, ...types));
  if (!found) throw new Unfit();
  return found;
}

export const listOf = (values: Value[]) => values.map(({ sql }) => sql).join(', ');

export const qualified = (alias: string, { columns }: Pick<Source, 'columns'>) =>
  columns.map(({ sql, type }) => ({ sql: `${alias}.${sql}`, type }));

export const int = (sql: string): Value => ({ sql, type: 'int' });

/** A select list. A column keeps its name while that is free, and nothing else takes the name of one of `seen`. */
export function selectList(values: Value[], seen: Value[]): { list: string; columns: Value[] } {
  if (values.length === 0) throw new Unfit();
  const nameOf = (sql: string) => /^(?:\w+\.)?([a-z]\w*)$/.exec(sql)?.[1];
  const reserved = [...values, ...seen].map(({ sql }) => nameOf(sql));
  const columns: Value[] = [];
  const items = values.map(({ sql, type }) => {
    let name = nameOf(sql);
    const taken = () => columns.some((column) => column.sql === name);
    for (let n = 0; !name || taken() || (name !== nameOf(sql) && reserved.includes(name)); n++) name = `c${n}`;
    columns.push({ sql: name, type });
    return name === nameOf(sql) ? sql : `${sql} AS ${name}`;
  });
  return { list: items.join(', '), columns };
}

/** Sorts by all of these, so that rows which still tie are equal. */
export function totalOrder(random: Random, values: Value[]): string {
  const directions = ['', '', ' DESC', ' DESC', ' NULLS FIRST', ' DESC NULLS FIRST'];
  return random
    .shuffled(values)
    .map(({ sql }) => sql + random.pick(directions))
    .join(', ');
}

export const keyed = (values: Value[]) => values.some(({ type }) => type === 'key');
