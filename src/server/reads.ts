import type { FastifyInstance } from 'fastify';
import type { RelationInfo } from '../api.ts';
import { FreshetError } from '../error.ts';
import { contextFor, type ReaderContext } from './access/reader.ts';
import type { Context } from './context.ts';
import { sendEvents } from './events.ts';
import { CURSOR, PAGE_ROWS, readOptionsOf } from './read-options.ts';

type Collection = 'views' | 'queries';

export function readRoutes(app: FastifyInstance, whole: Context): void {
  for (const collection of ['views', 'queries'] as const) {
    app.get<{ Params: { name: string } }>(`/api/v1/${collection}/:name`, async (request, reply) => {
      const context = contextFor(request, whole);
      const { freshet, basePath } = context;
      const { name } = request.params;
      const search = new URLSearchParams(/\?.*/s.exec(request.url)?.[0]);
      const options = readOptionsOf(search, parametersOf(context, collection, name));
      reply.header('cache-control', 'no-store');
      if (request.method === 'GET' && request.headers.accept?.includes('text/event-stream')) {
        return sendEvents(context, name, options, reply);
      }

      const { columns, json, next } = await freshet.read(name, { limit: PAGE_ROWS, ...options });
      let link = '';
      if (next !== undefined) {
        search.set(CURSOR, next);
        link = `,"next":${JSON.stringify(`${basePath}api/v1/${collection}/${encodeURIComponent(name)}?${search}`)}`;
      }
      reply.type('application/json');
      return `{"columns":${JSON.stringify(columns)},"rows":${json}${link}}`;
    });
  }
}

/** The lower-case names of a query's parameters. A name that the project does not list is left to the engine. */
function parametersOf({ freshet, basePath }: ReaderContext, collection: Collection, name: string): string[] {
  const isNamed = (relation: RelationInfo): boolean => relation.name.toLowerCase() === name.toLowerCase();
  const relation = freshet.describe().relations.find(isNamed);
  if (!relation) return [];
  const home: Collection = relation.kind === 'query' ? 'queries' : 'views';
  if (home !== collection) {
    throw new FreshetError('not_found', `"${name}" is a ${relation.kind}`, {
      hint: `Read it at ${basePath}api/v1/${home}/${encodeURIComponent(relation.name)}.`,
    });
  }
  return (relation.parameters ?? []).map((parameter) => parameter.name.toLowerCase());
}
