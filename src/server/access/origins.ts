// Which page a request comes from, as far as a browser tells.
import type { IncomingHttpHeaders } from 'node:http';
import type { FastifyRequest } from 'fastify';
import { type Problem, problem } from '../problem.ts';
import { isLoopback } from './loopback.ts';
import type { Access } from './settings.ts';

/** A proxy may have ended TLS, so the scheme is known only if that says so. */
function isOwn(origin: string, { host = '', 'x-forwarded-proto': scheme }: IncomingHttpHeaders): boolean {
  return (scheme === 'https' ? ['https'] : ['http', 'https']).some(
    (each) => URL.canParse(`${each}://${host}`) && new URL(`${each}://${host}`).origin === origin,
  );
}

/**
 * Whether the server's own page, or the address bar, sent it. Only then does a cookie count. Over plain HTTP a browser
 * sends no Sec-Fetch-Site, and its GET no Origin. Another page can withhold the Referer, but cannot forge it.
 */
export function isFromOwnPage(headers: IncomingHttpHeaders): boolean {
  const { origin, referer = '', 'sec-fetch-site': site } = headers;
  if (origin !== undefined) return isOwn(origin, headers);
  if (site !== undefined) return site === 'same-origin' || site === 'none';
  return URL.canParse(referer) && isOwn(new URL(referer).origin, headers);
}

function whyRemote({ host = '', 'x-forwarded-for': senders = '' }: IncomingHttpHeaders): string | undefined {
  // A name that was rebound to this machine still arrives as that name. Any port will do, for SSH tunnels.
  if (!isLoopback(host.replace(/:\d+$/, ''))) return `the host "${host}" is not a name of this machine's loopback`;
  // Anyone can send a proxy the name localhost.
  const local =
    String(senders)
      .match(/[^,\s]+/g)
      ?.every((sender) => isLoopback(sender.replace(/^::ffff:/, ''))) ?? true;
  return local ? undefined : 'a proxy has passed this request on from another machine';
}

/** Keeps pages of other origins from reading or writing through a user's browser. */
export function foreignRefusal({ headers, routeOptions }: FastifyRequest, access: Access): Problem | undefined {
  const { origin } = headers;
  const remote = access.tokens.length === 0 && whyRemote(headers);
  if (remote) return problem(403, remote, 'To serve other machines, as through a proxy, set FRESHET_TOKEN.');
  if (origin !== undefined) {
    if (access.origins.includes(origin) || isOwn(origin, headers)) return undefined;
    const hint = 'List it with --allow-origin. If it is this server, have the proxy pass on the Host header.';
    return problem(403, `requests from the origin "${origin}" are not allowed`, hint);
  }
  // Images, scripts and links send no Origin. A link may lead to the page, but not start a query.
  const elsewhere = headers['sec-fetch-site'] === 'cross-site' || headers['sec-fetch-site'] === 'same-site';
  const opensPage = headers['sec-fetch-dest'] === 'document' && !routeOptions.url?.startsWith('/api/');
  return elsewhere && !opensPage ? problem(403, 'requests from pages of other origins are not allowed') : undefined;
}

/** They never allow credentials, so a listed origin needs a token of its own. */
export function corsHeaders(origin: string): Record<string, string> {
  return { 'access-control-allow-origin': origin, 'access-control-expose-headers': 'retry-after, www-authenticate' };
}

export const preflightHeaders = {
  'access-control-allow-methods': 'GET, POST',
  'access-control-allow-headers': 'authorization, content-type, content-encoding, idempotency-key',
  'access-control-max-age': '600',
};
