// Problem documents for the requests that reach no route.
import type { Duplex } from 'node:stream';
import type { FastifyInstance } from 'fastify';
import { problem, sendProblem } from './problem.ts';

/** Before any route is added. */
export function refuseUnknownRoutes(app: FastifyInstance, basePath: string): void {
  const routes: { methods: string[]; pattern: RegExp }[] = [];
  app.addHook('onRoute', ({ method, url }) => {
    if (!url.includes('*'))
      routes.push({ methods: [method].flat(), pattern: RegExp(`^${url.replace(/:\w+/g, '[^/?]+')}(\\?|$)`) });
  });
  app.setNotFoundHandler(({ method, url }, reply) => {
    const detail = `no route ${method} ${basePath}${url.slice(1)}`;
    const allowed = routes.flatMap(({ methods, pattern }) => (pattern.test(url) ? methods : [])).join(', ');
    if (!allowed) return sendProblem(reply, problem(404, detail, `${basePath}api/v1/openapi.json lists the routes.`));
    return sendProblem(reply.header('allow', allowed), problem(405, detail, `It takes ${allowed}.`));
  });
}

const statuses: Record<string, number> = { HPE_HEADER_OVERFLOW: 431, ERR_HTTP_REQUEST_TIMEOUT: 408 };

/** For what Node cannot parse. */
export function refuseMalformed(error: NodeJS.ErrnoException, socket: Duplex): void {
  // Nothing may be written into the middle of an answer to an earlier request.
  const answering = (socket as { _httpMessage?: { headersSent: boolean } })._httpMessage?.headersSent;
  if (socket.writable && !answering) {
    const document = problem(statuses[error.code ?? ''] ?? 400, `cannot read the request: ${error.message}`);
    const body = JSON.stringify(document);
    const headers = `content-type: application/problem+json\r\ncontent-length: ${Buffer.byteLength(body)}\r\nconnection: close`;
    socket.write(`HTTP/1.1 ${document.status} ${document.title}\r\n${headers}\r\n\r\n${body}`);
  }
  socket.destroy();
}
