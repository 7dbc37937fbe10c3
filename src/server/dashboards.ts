import type { FastifyInstance } from 'fastify';
import { outlinesPath } from '../dashboards/outlines.ts';
import { dashboardJsonSchema } from '../dashboards/schema.ts';
import { FreshetError } from '../error.ts';
import type { Context } from './context.ts';
import { forever } from './page.ts';

export function dashboardRoutes(app: FastifyInstance, { freshet, filled }: Context): void {
  app.get('/api/v1/dashboards', async (_request, reply) => {
    // Meanwhile the page loads its code, and draws no empty chart.
    await filled;
    return reply.header('cache-control', 'no-store').send({ dashboards: freshet.dashboards().dashboards });
  });
  app.get('/api/v1/schema/dashboard.json', async (_request, reply) =>
    reply
      .header('cache-control', 'no-cache')
      .type('application/schema+json')
      .send(JSON.stringify(dashboardJsonSchema())),
  );
  app.get<{ Params: { name: string } }>(`/${outlinesPath}:name`, async ({ params: { name } }, reply) => {
    const text = freshet.dashboards().outlines.texts.get(name);
    if (text === undefined) throw new FreshetError('not_found', `no dashboard has the outlines "${name}"`);
    return reply.header('cache-control', `private, ${forever}`).type('application/geo+json').send(text);
  });
}
