import type { FastifyInstance } from 'fastify';
import type { Freshet, ReadOptions, RelationInfo } from '../api.ts';
import { FreshetError } from '../error.ts';
import type { Context } from './context.ts';
import { sendEvents } from './events.ts';

const PAGE_ROWS = 10_000;
export const MAX_LIMIT = 1_000_000;

/** The part of a `next` link that says where the page before ended. */
const CURSOR = '_after';

type Collection = 'views' | 'queries';

export function readRoutes(app: FastifyInstance, context: Context): void {
  const { freshet } = context;
  for (const collection of ['views', 'queries'] as const) {
    app.get<{ Params: { name: string } }>(`/api/v1/${collection}/:name`, async (request, reply) => {
      const { name } = request.params;
      const search = new URLSearchParams(/\?.*/s.exec(request.url)?.[0]);
      const options = readOptions(search, parametersOf(freshet, collection, name));
      reply.header('cache-control', 'no-store');
      if (request.method === 'GET' && request.headers.accept?.includes('text/event-stream')) {
        return sendEvents(context, name, options, reply);
      }

      const { columns, json, next } = await freshet.read(name, { limit: PAGE_ROWS, ...options });
      let link = '';
      if (next !== undefined) {
        search.set(CURSOR, next);
        link = `,"next":${JSON.stringify(`/api/v1/${collection}/${encodeURIComponent(name)}?${search}`)}`;
      }
      reply.type('application/json');
      return `{"columns":${JSON.stringify(columns)},"rows":${json}${link}}`;
    });
  }
}

/** The lower-case names of a query's parameters. A name that the project does not list is left to the engine. */
function parametersOf(freshet: Freshet, collection: Collection, name: string): string[] {
  const isNamed = (relation: RelationInfo): boolean => relation.name.toLowerCase() === name.toLowerCase();
  const relation = freshet.describe().relations.find(isNamed);
  if (!relation) return [];
  const home: Collection = relation.kind === 'query' ? 'queries' : 'views';
  if (home !== collection) {
    throw new FreshetError('not_found', `"${name}" is a ${relation.kind}`, {
      hint: `Read it at /api/v1/${home}/${encodeURIComponent(relation.name)}.`,
    });
  }
  return (relation.parameters ?? []).map((parameter) => parameter.name.toLowerCase());
}

/** A query's own parameter named `limit` or `order` takes that name over. */
function readOptions(search: URLSearchParams, declared: string[]): ReadOptions {
  const options: ReadOptions = {};
  const parameters = new Map<string, string>();
  for (const [key, value] of search) {
    if (search.getAll(key).length > 1) throw new FreshetError('invalid', `"${key}" is given more than once`);
    if (declared.includes(key.toLowerCase())) parameters.set(key, value);
    else if (key === 'limit') options.limit = parseLimit(value);
    else if (key === 'order') options.order = value.split(',');
    else if (key === CURSOR) options.after = value;
    else parameters.set(key, value);
  }
  return { ...options, parameters: Object.fromEntries(parameters) };
}

function parseLimit(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= MAX_LIMIT) return Number(text);
  throw new FreshetError('invalid', `"limit" must be a whole number from 1 to ${MAX_LIMIT}, not "${text}"`);
}
