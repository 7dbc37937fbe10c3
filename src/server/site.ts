import { once, setMaxListeners } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { FastifyInstance } from 'fastify';
import type { Clock } from '../clock.ts';
import { FreshetError, messageOf } from '../error.ts';
import type { Logger } from '../log.ts';
import { type Access, requireTokensOn } from './access/settings.ts';
import { projectApp } from './app.ts';
import type { Context, Sibling } from './context.ts';
import { Drain } from './drain.ts';
import { type Lot, lobbyApp } from './lobby.ts';
import { refuseMalformed } from './unrouted.ts';
import { WebSocketOnlyRequest } from './upgrade.ts';

export interface SiteOptions {
  /** Any but loopback needs a token. */
  host: string;
  access?: Access;
  /** The first that is free is taken. */
  ports: number[];
  /** The folder of the built page. */
  page: string;
  clock: Clock;
  log: Logger;
}

/** One port, and the projects that are served on it. */
export interface Site {
  /** Without a slash at the end. */
  origin: string;
  /** Requests under `basePath` wait until the project has opened. `/` leads to the first one that does. */
  add(basePath: string, opening: Promise<Pick<Context, 'freshet' | 'filled'>>, wanted?: Lot['wanted']): Promise<void>;
  /** Answers the requests in progress, then ends the subscriptions and drops every connection. */
  close(): Promise<void>;
}

const timeouts = {
  // Longer than a proxy keeps an idle connection, so that it never writes to one that has just been closed.
  keepAliveTimeout: 72_000,
  // A sender that stalls or vanishes must not keep its socket, and the body so far, for good.
  headersTimeout: 60_000,
  requestTimeout: 3_600_000,
};

export async function openSite(options: SiteOptions): Promise<Site> {
  const { host, ports, page, clock, log, access = { tokens: [], origins: [] } } = options;
  requireTokensOn(host, access);
  const lots: Lot[] = [];
  const stop = new AbortController();
  // Each subscriber listens to it.
  setMaxListeners(0, stop.signal);
  const drain = new Drain();
  const lobby = await lobbyApp(lots, { access, clock, log });

  /** Each project has an app of its own, since an app takes no more routes once it serves. */
  async function appFor(request: IncomingMessage): Promise<FastifyInstance> {
    const url = request.url ?? '/';
    const lot = lots.find(({ basePath }) => basePath === '/' || url.startsWith(basePath));
    lot?.wanted?.();
    await lot?.opened;
    if (!lot?.app) return lobby;
    request.url = url.slice(lot.basePath.length - 1);
    return lot.app;
  }

  function siblings(): Sibling[] | undefined {
    const running = lots.filter(({ failure }) => !failure);
    return lots.length > 1
      ? running.map(({ basePath }) => ({ name: basePath.slice(1, -1), path: basePath }))
      : undefined;
  }

  const server = createServer({ IncomingMessage: WebSocketOnlyRequest, ...timeouts });
  server.on('request', async (request, response) => {
    if (drain.admit(request, response)) (await appFor(request)).routing(request, response);
  });
  server.on('clientError', refuseMalformed);
  server.on('upgrade', async (request, socket, head) => {
    // Node has taken its own listener off the socket, and the client may leave while its project opens.
    socket.on('error', () => socket.destroy());
    const app = await appFor(request);
    if (stop.signal.aborted) socket.destroy();
    else app.server.emit('upgrade', request, socket, head);
  });
  for (const [index, port] of ports.entries()) {
    try {
      await once(server.listen({ host, port }), 'listening');
      break;
    } catch (error) {
      const taken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
      if (taken && index < ports.length - 1) continue;
      await lobby.close();
      throw new FreshetError('failed', `cannot listen on port ${port}: ${taken ? 'it is in use' : messageOf(error)}`, {
        hint: 'Name another with --port. With --port 0, a free one is picked.',
      });
    }
  }

  return {
    origin: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    add(basePath, opening, wanted) {
      const served = opening.then(async (project) => {
        lot.filled = project.filled;
        const context = { ...project, clock, stopping: stop.signal, basePath };
        lot.app = await projectApp(context, { page, siblings, access, clock, log });
      });
      const opened = served.catch((error: unknown) => {
        lot.failure = messageOf(error);
      });
      const lot: Lot = { basePath, opened, wanted };
      lots.push(lot);
      return served;
    },
    async close() {
      const late = await drain.finish(clock);
      if (late > 0) log.warn(`requests that take too long to wait for: ${late}`);
      stop.abort();
      await Promise.all([lobby.close(), ...lots.map((lot) => lot.opened.then(() => lot.app?.close()))]);
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
