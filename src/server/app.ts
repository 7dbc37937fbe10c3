import fastifyWebsocket from '@fastify/websocket';
import Fastify, { type FastifyInstance, type FastifyReply } from 'fastify';
import { FreshetError } from '../error.ts';
import type { Logger } from '../log.ts';
import type { Context, Sibling } from './context.ts';
import { dashboardRoutes } from './dashboards.ts';
import { guard } from './guard.ts';
import { ingestRoutes } from './ingest.ts';
import { liveRoute, MESSAGE_LIMIT } from './live.ts';
import { metricsRoute } from './metrics.ts';
import { openApiRoute } from './openapi/document.ts';
import { pageRoutes } from './page.ts';
import { problem, problemOf, sendProblem } from './problem.ts';
import { readRoutes } from './reads.ts';
import { sqlRoute } from './sql.ts';

/** An app without routes. It never listens: the site hands it the requests under `basePath`, without that. */
export async function guardedApp(basePath: string, log: Logger): Promise<FastifyInstance> {
  const app = Fastify({
    return503OnClosing: false,
    routerOptions: { maxParamLength: 1024 },
    frameworkErrors: (error, _request, reply) => void sendProblem(reply as FastifyReply, problemOf(error)),
  });
  // First, since its hooks are what closes the socket of an upgrade that the guard refuses.
  await app.register(fastifyWebsocket, {
    options: { maxPayload: MESSAGE_LIMIT },
    preClose(done) {
      app.websocketServer.close();
      for (const socket of app.websocketServer.clients) {
        socket.close(1001, 'the server is stopping');
        socket.terminate();
      }
      done();
    },
  });
  guard(app);

  app.setErrorHandler((error, request, reply) => {
    const document = problemOf(error);
    if (document.status >= 500 && !(error instanceof FreshetError)) {
      log.error(`${request.method} ${request.routeOptions.url} failed: ${document.detail}`);
    }
    return sendProblem(reply, document);
  });
  return app.setNotFoundHandler(({ method, url }, reply) =>
    sendProblem(reply, problem(404, `no route ${method} ${basePath}${url.slice(1)}`)),
  );
}

/** `page` is the folder of the built page. */
export async function projectApp(
  context: Context,
  { page, log, siblings }: { page: string; log: Logger; siblings(): Sibling[] | undefined },
): Promise<FastifyInstance> {
  const app = await guardedApp(context.basePath, log);
  app.get('/healthz', async () => {
    await context.filled;
    return { status: 'ok' };
  });
  app.get('/api/v1/project', async (_request, reply) =>
    reply.header('cache-control', 'no-store').send({ ...context.freshet.describe(), siblings: siblings() }),
  );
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
