import type { FastifyInstance, FastifyRequest } from 'fastify';
import { isLoopback } from './loopback.ts';
import { problem, sendProblem } from './problem.ts';

/** Lets a page run and load only what this server sends, and fetch from `origins` too. */
export function contentPolicy(origins: string[] = []): string {
  const strict = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
  return origins.length > 0 ? `${strict}; connect-src 'self' ${origins.join(' ')}` : strict;
}

const securityHeaders = {
  'content-security-policy': contentPolicy(),
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  // OpenStreetMap refuses requests for tiles that have no Referer. It gets the origin, and no path or control value.
  'referrer-policy': 'strict-origin-when-cross-origin',
  'x-content-type-options': 'nosniff',
};

/** Keeps web pages of other origins from reading or writing through the user's browser. */
export function guard(app: FastifyInstance): void {
  app.addHook('onRequest', (request, reply, next) => {
    reply.headers(securityHeaders);
    const refusal = refusalOf(request);
    if (refusal) sendProblem(reply, problem(403, refusal));
    else next();
  });
}

function refusalOf({ headers, routeOptions }: FastifyRequest): string | undefined {
  const { host = '', origin } = headers;
  // A name that was rebound to this machine still arrives as that name. Any port will do, for SSH tunnels.
  if (!isLoopback(host.replace(/:\d+$/, ''))) return `the host "${host}" is not a name of this machine's loopback`;
  if (origin !== undefined && origin !== `http://${host.toLowerCase()}`) {
    return `requests from the origin "${origin}" are not allowed`;
  }
  // Images, scripts and links send no Origin. A link may lead to the page, but not start a query.
  const elsewhere = headers['sec-fetch-site'] === 'cross-site' || headers['sec-fetch-site'] === 'same-site';
  const opensPage = headers['sec-fetch-dest'] === 'document' && !routeOptions.url?.startsWith('/api/');
  return elsewhere && !opensPage ? 'requests from pages of other origins are not allowed' : undefined;
}
