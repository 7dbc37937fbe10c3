import { STATUS_CODES } from 'node:http';
import type { FastifyReply } from 'fastify';
import { type Fault, FreshetError, messageOf, type Position } from '../error.ts';

/** An error as RFC 9457 describes it. */
export interface Problem {
  title: string;
  status: number;
  detail: string;
  hint?: string;
  position?: Position;
}

const statuses: Record<Fault, number> = {
  usage: 400,
  invalid: 400,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  expired: 410,
  too_large: 413,
  mismatch: 422,
  busy: 429,
  failed: 500,
};

export function problem(status: number, detail: string, hint?: string): Problem {
  return { title: STATUS_CODES[status] ?? 'Error', status, detail, hint };
}

export function problemOf(error: unknown): Problem {
  if (error instanceof FreshetError)
    return { ...problem(statuses[error.fault], error.message, error.hint), position: error.position };
  // Fastify's own errors carry their status.
  return problem((error as { statusCode?: number }).statusCode ?? 500, messageOf(error));
}

export function sendProblem(reply: FastifyReply, document: Problem): FastifyReply {
  if (document.status === 429 || document.status === 503) reply.header('retry-after', '1');
  return reply.code(document.status).type('application/problem+json').send(JSON.stringify(document));
}
