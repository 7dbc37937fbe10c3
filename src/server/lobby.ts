import type { FastifyInstance } from 'fastify';
import { type AppOptions, guardedApp } from './app.ts';
import { problem, sendProblem } from './problem.ts';

/** A project's place on a site. */
export interface Lot {
  basePath: string;
  /** Resolves once the project has opened, or has failed to. */
  opened: Promise<void>;
  /** Called at each request for it. */
  wanted?(): void;
  app?: FastifyInstance;
  filled?: Promise<void>;
  /** Why it did not open. */
  failure?: string;
}

/** Answers what belongs to no running project. */
export async function lobbyApp(lots: readonly Lot[], options: AppOptions): Promise<FastifyInstance> {
  const app = await guardedApp('/', options);
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', (_request, _body, done) => done(null));
  app.get('/healthz', async (_request, reply) => {
    for (const lot of lots) await lot.opened.then(() => lot.filled);
    const failed = lots.filter(({ failure }) => failure).map(({ basePath }) => basePath);
    return failed.length > 0 ? sendProblem(reply, problem(503, `not running: ${failed.join(', ')}`)) : { status: 'ok' };
  });
  app.all('/*', async ({ method, url, caller }, reply) => {
    const [, path = '', search = ''] = /^([^?]*)(.*)$/s.exec(url) ?? [];
    const named = lots.find(({ basePath }) => `${path}/`.startsWith(basePath));
    if (named?.failure) {
      const cause = caller.role === 'admin' ? named.failure : "the server's log says why";
      return sendProblem(reply, problem(503, `${named.basePath} did not start: ${cause}`));
    }
    // The page's URLs are relative, so its own must end in a slash. Another run may have other projects, hence 307.
    const target = path === '/' ? await firstRunning(lots) : named;
    if (target) return reply.redirect(`${target.basePath}${search}`, 307);
    const hint = `This server has ${lots.map(({ basePath }) => basePath).join(', ')}.`;
    return sendProblem(reply, problem(404, `no route ${method} ${url}`, hint));
  });
  await app.ready();
  return app;
}

async function firstRunning(lots: readonly Lot[]): Promise<Lot | undefined> {
  for (const lot of lots) {
    await lot.opened;
    if (lot.app) return lot;
  }
  return undefined;
}
