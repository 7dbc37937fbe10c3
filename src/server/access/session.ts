// The page's sign-in. A browser trades its token for a cookie that no script can read.
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Clock } from '../../clock.ts';
import { cookieName, sessionFor, sessionMs } from './credentials.ts';
import type { Standing } from './settings.ts';

const renewalMs = 86_400_000;

export function sessionRoutes(app: FastifyInstance, clock: Clock): void {
  const url = '/api/v1/session';
  app.get(url, async (request, reply) => reply.header('cache-control', 'no-store').send(standingOf(request)));
  app.post(url, async (request, reply) => {
    const { token } = request.caller;
    if (token) setCookie(request, reply, sessionFor(token, clock.now()));
    return reply.header('cache-control', 'no-store').send(standingOf(request));
  });
  app.delete(url, async (request, reply) => setCookie(request, reply, '').code(204).send());
}

export function standingOf({ caller: { role, token } }: FastifyRequest): Standing {
  return { role, signedIn: token !== undefined };
}

/** Keeps a screen on a wall signed in. It is for a route that stands beside `session`, as the cookie's path needs. */
export function renewSession(request: FastifyRequest, reply: FastifyReply, clock: Clock): void {
  const { token, expires = Infinity } = request.caller;
  if (token && expires < clock.now() + sessionMs - renewalMs) setCookie(request, reply, sessionFor(token, clock.now()));
}

/** Without a Path, a browser takes that of the API as it sees it, whatever a proxy has made of the URL. */
function setCookie({ headers }: FastifyRequest, reply: FastifyReply, value: string): FastifyReply {
  const secure = headers['x-forwarded-proto'] === 'https' || (headers.origin ?? headers.referer)?.startsWith('https:');
  const attributes = `Max-Age=${value ? sessionMs / 1000 : 0}; HttpOnly; SameSite=Strict${secure ? '; Secure' : ''}`;
  return reply.header('set-cookie', `${cookieName(headers)}=${value}; ${attributes}`);
}
