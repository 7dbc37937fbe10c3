import type { AddressInfo } from 'node:net';
import fastifyStatic from '@fastify/static';
import fastifyWebsocket from '@fastify/websocket';
import Fastify, { type FastifyInstance, type FastifyReply } from 'fastify';
import type { Freshet } from '../api.ts';
import type { Clock } from '../clock.ts';
import { FreshetError, messageOf } from '../error.ts';
import type { Logger } from '../log.ts';
import type { Context } from './context.ts';
import { guard } from './guard.ts';
import { ingestRoutes } from './ingest.ts';
import { liveRoute, MESSAGE_LIMIT } from './live.ts';
import { problem, problemOf, sendProblem } from './problem.ts';
import { readRoutes } from './reads.ts';
import { WebSocketOnlyRequest } from './upgrade.ts';

export interface ServeOptions {
  /** A loopback name or address. */
  host: string;
  port: number;
  /** The folder of the built page. */
  page: string;
  clock: Clock;
  log: Logger;
}

export interface Server {
  url: string;
  /** Answers the writes in progress, then drops every connection. */
  close(): Promise<void>;
}

export async function serve(freshet: Freshet, options: ServeOptions): Promise<Server> {
  const { host, port, clock } = options;
  const stop = new AbortController();
  const app = await assemble({ freshet, clock, stopping: stop.signal }, options);
  try {
    await app.listen({ host, port });
  } catch (error) {
    await app.close();
    const taken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    throw new FreshetError('failed', `cannot listen on port ${port}: ${taken ? 'it is in use' : messageOf(error)}`, {
      hint: 'Name another with --port. With --port 0, a free one is picked.',
    });
  }
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(app.server.address() as AddressInfo).port}`,
    async close() {
      stop.abort();
      await app.close();
    },
  };
}

async function assemble(context: Context, { page, log }: ServeOptions): Promise<FastifyInstance> {
  const app = Fastify({
    http: { IncomingMessage: WebSocketOnlyRequest },
    forceCloseConnections: true,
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
  app.setNotFoundHandler(({ method, url }, reply) => sendProblem(reply, problem(404, `no route ${method} ${url}`)));

  app.get('/healthz', async () => ({ status: 'ok' }));
  app.get('/api/v1/project', async (_request, reply) =>
    reply.header('cache-control', 'no-store').send(context.freshet.describe()),
  );
  ingestRoutes(app, context);
  readRoutes(app, context);
  liveRoute(app, context);
  await app.register(fastifyStatic, { root: page });
  return app;
}
