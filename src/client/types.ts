// Finds a project's names, rows and parameters in the `paths` that openapi-typescript generates.
import type { Row } from './messages.ts';

type Reads<R, Query> = {
  get: { parameters: { query?: Query }; responses: { 200: { content: { 'application/json': { rows: R[] } } } } };
};
type Writes<R> = { post: { requestBody: { content: { 'application/json': R[] } } } };

/** For a client without generated types. */
export interface AnyPaths {
  [path: `/api/v1/streams/${string}`]: Writes<object>;
  [path: `/api/v1/views/${string}`]: Reads<Row, Row>;
  [path: `/api/v1/queries/${string}`]: Reads<Row, Row>;
}

type Collection = 'streams' | 'views' | 'queries';

type NameIn<Path, C extends Collection> = Path extends `/api/v1/${C}/${infer Name}` ? Name : never;
export type Names<Paths, C extends Collection> = NameIn<keyof Paths, C>;

type At<Paths, C extends Collection, Name extends string> = Paths[`/api/v1/${C}/${Name}` & keyof Paths];

export type RowOf<Paths, C extends Collection, Name extends string> =
  At<Paths, C, Name> extends Reads<infer R, unknown> ? Required<R> : never;

/** Times and long integers are text or numbers in JSON. */
type Widened<Fields> = {
  [Name in keyof Fields]: Fields[Name] | (string | number extends Fields[Name] ? Date | bigint : never);
};

export type InputOf<Paths, Name extends string> =
  At<Paths, 'streams', Name> extends Writes<infer R> ? Widened<R> & object : never;

/** TypeScript itself finds a misspelt field only in an object that is written in place. */
export type Exactly<Given, Wanted> = Given &
  ([keyof Wanted] extends [never] ? unknown : { [Name in Exclude<keyof Given, keyof Wanted>]: never });

type Option = 'limit' | 'top' | 'order' | 'columns' | 'search' | 'time' | 'since' | 'until' | 'last' | 'summary';

/** Where a parameter has the name of an option, the option has an underscore. */
type OptionIn<Query, O = Option> = O extends string ? (`_${O}` extends keyof Query ? `_${O}` : O) : never;

type Own<Query> = Omit<Query, OptionIn<Query> | '_after' | `where.${string}`>;

type Passed<Values> = { [Name in keyof Values]: Values[Name] | (string extends Values[Name] ? Date : never) };

/** A range can stand in for `since` and `until`. */
type Ranged<Values> = Omit<Values, 'since' | 'until'> & Partial<Pick<Values, keyof Values & ('since' | 'until')>>;

/** An object type without fields would let any field pass. */
type Closed<Values> = [keyof Values] extends [never] ? Record<string, never> : Values;

export type ParametersOf<Paths, Name extends string> =
  At<Paths, 'queries', Name> extends { get: { parameters: { query?: infer Query } } }
    ? Closed<Ranged<Passed<Widened<Own<NonNullable<Query>>>>>>
    : never;

type Scalar<Value> = unknown extends Value
  ? string | number | boolean | bigint | Date
  : Extract<Value, string | number | boolean> | (string extends Value ? Date | bigint : never);

export interface ReadOptions<R = Row, Picked extends keyof R = keyof R> {
  /** Each with a leading `-` for descending order. `_id` is the order of arrival. */
  order?: readonly `${'' | '-'}${(keyof R & string) | '_id'}`[];
  /** Only the first rows. Without it, a read follows every page. */
  limit?: number;
  /** Rows in each request: 10,000 by default. */
  pageSize?: number;
  /** Only these columns. Those of the key come too. */
  columns?: readonly Picked[];
  /** Only rows whose columns have these values. */
  where?: { [Name in keyof R]?: Scalar<R[Name]> };
  /** Only rows that hold each of these words. */
  search?: string;
  /** Limits `column`, and feeds a query's `since` and `until`. `lastMs` is a start that moves with the present. */
  range?: { column?: keyof R & string; since?: Date | string; until?: Date | string; lastMs?: number };
  signal?: AbortSignal;
}
