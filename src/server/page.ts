import { join, sep } from 'node:path';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance } from 'fastify';
import { tileOrigins } from '../dashboards/streets.ts';
import { contentPolicy } from './access/policy.ts';
import type { Context } from './context.ts';

/** For what has a digest of its contents in its name. */
export const forever = 'max-age=31536000, immutable';

/** Serves the built page from `folder`. */
export async function pageRoutes(app: FastifyInstance, { freshet }: Context, folder: string): Promise<void> {
  await app.register(async (page) => {
    page.addHook('onRequest', async (_request, reply) => {
      reply.header('content-security-policy', contentPolicy(tileOrigins(freshet.dashboards().dashboards)));
    });
    await page.register(fastifyStatic, {
      root: folder,
      cacheControl: false,
      setHeaders(response, path) {
        // The page names the assets of this build, and its policy the tile hosts of this moment.
        const others = path.endsWith('.html') ? 'no-store' : 'no-cache';
        response.header('cache-control', path.startsWith(join(folder, 'assets') + sep) ? forever : others);
      },
    });
  });
}
