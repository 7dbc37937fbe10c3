import type { FastifyInstance } from 'fastify';
import { outlinesPath } from '../dashboards/outlines.ts';
import { dashboardJsonSchema } from '../dashboards/schema.ts';
import { FreshetError } from '../error.ts';
import { contextFor } from './access/reader.ts';
import type { Context } from './context.ts';
import { forever } from './page.ts';

export function dashboardRoutes(app: FastifyInstance, context: Context): void {
  app.get('/api/v1/dashboards', async (request, reply) => {
    // Meanwhile the page loads its code, and draws no empty chart.
    await context.filled;
    const { dashboards } = contextFor(request, context).freshet.dashboards();
    return reply.header('cache-control', 'no-store').send({ dashboards });
  });
  app.get('/api/v1/schema/dashboard.json', async (_request, reply) =>
    reply
      .header('cache-control', 'no-cache')
      .type('application/schema+json')
      .send(JSON.stringify(dashboardJsonSchema())),
  );
  app.get<{ Params: { name: string } }>(`/${outlinesPath}:name`, async ({ params: { name } }, reply) => {
    const text = context.freshet.dashboards().outlines.texts.get(name);
    if (text === undefined) throw new FreshetError('not_found', `no dashboard has the outlines "${name}"`);
    return reply.header('cache-control', `private, ${forever}`).type('application/geo+json').send(text);
  });
}
