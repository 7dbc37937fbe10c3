import type { FastifyInstance } from 'fastify';
import type { Freshet, ProjectInfo, RelationInfo } from '../../api.ts';
import { FreshetError } from '../../error.ts';
import type { RowSchema } from '../../formats/schema.ts';
import { contextFor } from '../access/reader.ts';
import type { Context } from '../context.ts';
import { commonSchemas, problemResponses } from './parts.ts';
import { readOperation, writeOperation } from './relations.ts';
import { servicePaths } from './service.ts';
import { inputSchema, rowSchema } from './values.ts';

export function openApiRoute(app: FastifyInstance, context: Context): void {
  app.get('/api/v1/openapi.json', async (request, reply) =>
    reply
      .header('cache-control', 'no-store')
      .send(documentOf(context, contextFor(request, context).freshet.describe())),
  );
}

/** The API of the project as it stands. */
function documentOf({ freshet, basePath }: Context, { name, relations }: ProjectInfo): object {
  const paths: Record<string, object> = {};
  const schemas = { ...commonSchemas };
  for (const relation of relations) {
    const id = identifierOf(relation.name, (candidate) => `${candidate}Row` in schemas);
    // Other characters stay as they are, so that generated types know a relation by its name.
    const segment = relation.name.replace(/[%/?#{}\\]/g, encodeURIComponent);
    const written = writableSchema(freshet, relation);
    if (written) {
      schemas[`${id}Input`] = inputSchema(written.columns);
      paths[`/api/v1/streams/${segment}`] = { post: writeOperation(relation, written, id) };
    }
    schemas[`${id}Row`] = rowSchema(relation.columns);
    paths[`/api/v1/${relation.kind === 'query' ? 'queries' : 'views'}/${segment}`] = {
      get: readOperation(relation, id),
    };
  }
  return {
    openapi: '3.1.0',
    info: { title: name, version: '1', description: 'The streams, tables, views and queries of a Freshet project.' },
    servers: [{ url: basePath.replace(/(.)\/$/, '$1') }],
    security: [{ token: [] }, {}],
    paths: { ...paths, ...servicePaths },
    components: { schemas, responses: problemResponses, securitySchemes },
  };
}

const securitySchemes = {
  token: {
    type: 'http',
    scheme: 'bearer',
    description:
      'Needed once the server has one. FRESHET_WRITE_TOKEN adds rows. FRESHET_READ_TOKEN reads all but the rejects, and runs no SQL. FRESHET_TOKEN does everything.',
  },
};

/** A mirrored table and Freshet's own streams take no writes. */
function writableSchema(freshet: Freshet, { name, kind }: RelationInfo): RowSchema | undefined {
  if (kind !== 'stream' && kind !== 'table') return undefined;
  try {
    return freshet.schemaOf(name);
  } catch (error) {
    if (error instanceof FreshetError) return undefined;
    throw error;
  }
}

/** `top_pages` becomes `TopPages`. */
function identifierOf(name: string, isTaken: (id: string) => boolean): string {
  const words = name.match(/[a-z0-9]+/gi) ?? ['relation'];
  const base = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');
  let id = base;
  for (let count = 2; isTaken(id); count++) id = `${base}${count}`;
  return id;
}
