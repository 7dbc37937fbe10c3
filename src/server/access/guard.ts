import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Clock } from '../../clock.ts';
import { type Problem, problem, sendProblem } from '../problem.ts';
import { offeredToken, type Session, sessionIn, tokenOf } from './credentials.ts';
import { corsHeaders, foreignRefusal, isFromOwnPage, preflightHeaders } from './origins.ts';
import { securityHeaders } from './policy.ts';
import { neededFor } from './rules.ts';
import { type Access, type Role, type Token, tokenVariables } from './settings.ts';

/** A stranger has none of these. */
interface Caller extends Partial<Session> {
  role?: Role;
}

declare module 'fastify' {
  interface FastifyRequest {
    caller: Caller;
  }
}

/** Stands before every route of an app, also those that are added later, and before any body is read. */
export function guard(app: FastifyInstance, access: Access, clock: Clock): void {
  app.decorateRequest('caller');
  app.addHook('onRequest', (request, reply, next) => {
    const { origin = '', 'access-control-request-method': preflight } = request.headers;
    reply.headers(securityHeaders);
    if (access.origins.length > 0) reply.header('vary', 'origin');
    if (access.origins.includes(origin)) {
      reply.headers(corsHeaders(origin));
      if (request.method === 'OPTIONS' && preflight) return void reply.code(204).headers(preflightHeaders).send();
    }
    request.caller = callerOf(request, access.tokens, clock.now());
    const refusal = foreignRefusal(request, access) ?? roleRefusal(request);
    if (!refusal) return next();
    if (refusal.status === 401) reply.header('www-authenticate', 'Bearer realm="freshet"');
    sendProblem(reply, refusal);
  });
}

function callerOf({ headers }: FastifyRequest, tokens: Token[], now: number): Caller {
  if (tokens.length === 0) return { role: 'admin' };
  const offered = offeredToken(headers);
  if (offered !== undefined) {
    const token = tokenOf(tokens, offered);
    return { token, role: token?.role };
  }
  const session = isFromOwnPage(headers) ? sessionIn(headers, tokens, now) : undefined;
  return { ...session, role: session?.token.role };
}

function roleRefusal({
  method,
  routeOptions: { url },
  headers,
  caller: { role },
}: FastifyRequest): Problem | undefined {
  // What matches no route is a 404 to any token.
  const needed = url === undefined ? role : neededFor(method, url);
  if (needed === 'anyone') return undefined;
  if (!role || !needed) {
    const detail = offeredToken(headers) === undefined ? 'this server needs a token' : 'the token is not valid';
    return problem(401, detail, 'Send the header "Authorization: Bearer TOKEN".');
  }
  if (role === 'admin' || role === needed) return undefined;
  const able = [...new Set([tokenVariables[needed], tokenVariables.admin])].join(' or ');
  return problem(403, `a ${role} token cannot ${method} ${url}`, `Use the value of ${able}.`);
}
