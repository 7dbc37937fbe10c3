// The options of a read, as a WebSocket message or a URL gives them.
import { z } from 'zod';
import type { ReadOptions } from '../api.ts';
import { duration } from '../duration.ts';
import { FreshetError, messageOf } from '../error.ts';

export const PAGE_ROWS = 10_000;
export const MAX_LIMIT = 1_000_000;

/** The part of a `next` link that says where the page before ended. */
export const CURSOR = '_after';

const names = z.array(z.string()).max(1000);
const values = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String));

export const summary = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('thinned'),
    x: z.string(),
    y: names.min(1).max(32),
    by: z.string().optional(),
    stacked: z.boolean().optional(),
    pixels: z.int().min(1).max(20_000),
    top: z.strictObject({ count: z.int().min(1).max(1000), additive: z.boolean().optional() }).optional(),
  }),
  z.strictObject({
    kind: z.literal('bins'),
    x: z.string(),
    bins: z.int().min(2).max(10_000),
    weight: z.string().optional(),
  }),
  z.strictObject({
    kind: z.literal('totals'),
    by: names.min(1).max(32),
    sums: names.max(32).optional(),
    means: names.max(32).optional(),
    least: names.max(32).optional(),
    top: z.strictObject({ of: names, count: z.int().min(1).max(1000) }).optional(),
  }),
  z.strictObject({ kind: z.literal('values'), column: z.string() }),
  z.strictObject({ kind: z.literal('causes') }),
]);

export const readOptions = z
  .strictObject({
    parameters: values,
    order: names,
    limit: z.int().min(1).max(MAX_LIMIT),
    columns: names.min(1),
    where: values,
    search: z.string().max(10_000),
    range: z
      .strictObject({ column: z.string(), since: z.string(), until: z.string(), lastMs: z.int().min(0) })
      .partial(),
    summary,
    recent: z.boolean(),
  })
  .partial();

/** The names that a URL gives options. */
const urlOptions = ['limit', 'top', 'order', 'columns', 'search', 'time', 'since', 'until', 'last', 'summary'] as const;

export type UrlOption = (typeof urlOptions)[number];

/**
 * A query's own parameter takes over the name of an option, which is always there with a leading underscore too.
 * `declared` has the names of the parameters in lower case.
 */
export function readOptionsOf(search: URLSearchParams, declared: string[]): ReadOptions {
  const options: ReadOptions = {};
  const [parameters, where] = [new Map<string, string>(), new Map<string, string>()];
  const timed = search.has('time') && !declared.includes('time');
  const seen = new Set<string>();
  for (const [key, value] of search) {
    // With a column of times, a bound limits that as well.
    const own = declared.includes(key.toLowerCase()) && !(timed && (key === 'since' || key === 'until'));
    const option = own ? undefined : urlOptions.find((name) => key === name || key === `_${name}`);
    const id = option ? `_${option}` : key;
    if (seen.has(id)) throw new FreshetError('invalid', `"${key}" is given more than once`);
    seen.add(id);
    if (option) Object.assign(options, parseOption(option, value, options));
    else if (!own && key.startsWith('where.')) where.set(key.slice('where.'.length), value);
    else if (!own && key === CURSOR) options.after = value;
    else parameters.set(key, value);
  }
  const { column, since, until, lastMs } = options.range ?? {};
  const unused = ((since ?? lastMs) && !declared.includes('since')) || (until && !declared.includes('until'));
  if (unused && column === undefined) {
    throw new FreshetError('invalid', 'a range needs a column to limit', { hint: 'Name it, as in time=window_start.' });
  }
  return {
    ...options,
    parameters: Object.fromEntries(parameters),
    ...(where.size > 0 && { where: Object.fromEntries(where) }),
  };
}

function parseOption(name: UrlOption, text: string, { range, limit }: ReadOptions): ReadOptions {
  switch (name) {
    case 'limit':
    case 'top':
      if (limit) throw new FreshetError('invalid', 'give "limit" or "top", not both');
      return { limit: parseLimit(name, text), ...(name === 'top' && { paged: false }) };
    case 'order':
    case 'columns':
      return checked(readOptions, { [name]: text.split(',') });
    case 'search':
      return checked(readOptions, { search: text });
    case 'summary':
      return checked(readOptions, { summary: parseJson(text, '"summary"') });
    case 'time':
      return { range: { ...range, column: text } };
    case 'last':
      return { range: { ...range, lastMs: checked(z.object({ last: duration }), { last: text }).last } };
    default:
      return { range: { ...range, [name]: text } };
  }
}

function parseLimit(name: string, text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= MAX_LIMIT) return Number(text);
  throw new FreshetError('invalid', `"${name}" must be a whole number from 1 to ${MAX_LIMIT}, not "${text}"`);
}

export function parseJson(text: string, what: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new FreshetError('invalid', `${what} is not JSON: ${messageOf(error)}`);
  }
}

export function checked<Message>(schema: z.ZodType<Message>, value: unknown): Message {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const mistakes = error.issues.map(({ path, message }) => (path.length ? `"${path.join('.')}": ${message}` : message));
  throw new FreshetError('invalid', mistakes.join('; '));
}
