// The options of a read, as a WebSocket message and as a URL.
import type { Row } from './messages.ts';
import type { ReadOptions } from './types.ts';

export interface Request {
  name: string;
  parameters: Record<string, string>;
  where: Record<string, string>;
  order?: string[];
  limit?: number;
  columns?: string[];
  search?: string;
  range?: { column?: string; since?: string; until?: string; lastMs?: number };
}

const textOf = (value: unknown): string => (value instanceof Date ? value.toISOString() : String(value));

function textsOf(values: Row): Record<string, string> {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  const [unfit] = given.find(([, value]) => typeof value === 'object' && !(value instanceof Date)) ?? [];
  if (unfit) throw new TypeError(`"${unfit}" must be a text, a number, a boolean or a date`);
  return Object.fromEntries(given.map(([name, value]) => [name, textOf(value)]));
}

export function requestOf(name: string, parameters: Row, options: ReadOptions): Request {
  const { order, limit, columns, where = {}, search, range } = options;
  return {
    ...{ name, limit, search, parameters: textsOf(parameters), where: textsOf(where) },
    ...{ order: order?.length ? [...order] : undefined, columns: columns && [...columns] },
    range: range && { ...range, since: range.since && textOf(range.since), until: range.until && textOf(range.until) },
  };
}

/** Options go by the names with an underscore, which no parameter of a query takes over. */
export function searchOf(request: Request, pageSize: number): URLSearchParams {
  const { parameters, where, order, limit = Infinity, columns, search, range = {} } = request;
  const options = textsOf({
    [limit <= pageSize ? '_top' : '_limit']: Math.min(limit, pageSize),
    _order: order?.join(),
    _columns: columns?.join(),
    _search: search,
    _time: range.column,
    _since: range.since,
    _until: range.until,
    _last: range.lastMs === undefined ? undefined : `${Math.max(1, range.lastMs)}ms`,
  });
  const filters = Object.entries(where).map(([column, value]) => [`where.${column}`, value]);
  return new URLSearchParams({ ...parameters, ...options, ...Object.fromEntries(filters) });
}
