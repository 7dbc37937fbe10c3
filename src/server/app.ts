import fastifyWebsocket from '@fastify/websocket';
import Fastify, { type FastifyInstance, type FastifyReply } from 'fastify';
import type { Clock } from '../clock.ts';
import { FreshetError } from '../error.ts';
import type { Logger } from '../log.ts';
import { guard } from './access/guard.ts';
import { contextFor } from './access/reader.ts';
import { renewSession, sessionRoutes, standingOf } from './access/session.ts';
import type { Access } from './access/settings.ts';
import type { Context, Sibling } from './context.ts';
import { dashboardRoutes } from './dashboards.ts';
import { ingestRoutes } from './ingest.ts';
import { liveRoute, MESSAGE_LIMIT } from './live.ts';
import { metricsRoute } from './metrics.ts';
import { openApiRoute } from './openapi/document.ts';
import { pageRoutes } from './page.ts';
import { problemOf, sendProblem } from './problem.ts';
import { readRoutes } from './reads.ts';
import { sqlRoute } from './sql.ts';
import { refuseUnknownRoutes } from './unrouted.ts';

export interface AppOptions {
  access: Access;
  clock: Clock;
  log: Logger;
}

function noSchemas(): never {
  throw new Error('routes check their input with zod, and take no "schema"');
}

/** An app without routes. It never listens: the site hands it the requests under `basePath`, without that. */
export async function guardedApp(basePath: string, { access, clock, log }: AppOptions): Promise<FastifyInstance> {
  const app = Fastify({
    return503OnClosing: false,
    // Fastify's own compilers are slow to load, and the bundle leaves them out.
    schemaController: { compilersFactory: { buildValidator: noSchemas, buildSerializer: noSchemas } },
    routerOptions: { maxParamLength: 1024 },
    frameworkErrors: (error, _request, reply) => void sendProblem(reply as FastifyReply, problemOf(error)),
  });
  // First, since its hooks are what closes the socket of an upgrade that the guard refuses.
  await app.register(fastifyWebsocket, {
    // Another subprotocol may hold a token, which must not be echoed.
    options: { maxPayload: MESSAGE_LIMIT, handleProtocols: (offered) => offered.has('freshet') && 'freshet' },
    preClose(done) {
      app.websocketServer.close();
      for (const socket of app.websocketServer.clients) {
        socket.close(1001, 'the server is stopping');
        socket.terminate();
      }
      done();
    },
  });
  guard(app, access, clock);

  app.setErrorHandler((error, request, reply) => {
    const document = problemOf(error);
    if (document.status >= 500 && !(error instanceof FreshetError)) {
      log.error(`${request.method} ${request.routeOptions.url} failed: ${document.detail}`);
    }
    return sendProblem(reply, document);
  });
  refuseUnknownRoutes(app, basePath);
  return app;
}

/** `page` is the folder of the built page. */
export async function projectApp(
  context: Context,
  { page, siblings, ...options }: AppOptions & { page: string; siblings(): Sibling[] | undefined },
): Promise<FastifyInstance> {
  const app = await guardedApp(context.basePath, options);
  app.get('/healthz', async () => {
    await context.filled;
    return { status: 'ok' };
  });
  app.get('/api/v1/project', async (request, reply) => {
    renewSession(request, reply, context.clock);
    const info = contextFor(request, context).freshet.describe();
    return reply.header('cache-control', 'no-store').send({ ...info, ...standingOf(request), siblings: siblings() });
  });
  sessionRoutes(app, context.clock);
  ingestRoutes(app, context);
  readRoutes(app, context);
  sqlRoute(app, context);
  liveRoute(app, context);
  metricsRoute(app, context);
  openApiRoute(app, context);
  dashboardRoutes(app, context);
  await pageRoutes(app, context, page);
  await app.ready();
  return app;
}
