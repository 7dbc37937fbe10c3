import type { FastifyInstance, FastifyRequest } from 'fastify';
import { isLoopback } from './loopback.ts';
import { problem, sendProblem } from './problem.ts';

const securityHeaders = {
  'content-security-policy':
    "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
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
