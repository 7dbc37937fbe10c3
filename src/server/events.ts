import { once } from 'node:events';
import type { OutgoingHttpHeaders } from 'node:http';
import type { FastifyReply } from 'fastify';
import type { ReadOptions } from '../api.ts';
import type { ReaderContext } from './access/reader.ts';
import { follow, keepAlive } from './subscription.ts';

/** Answers with a subscription as server-sent events. It throws if the subscription cannot start. */
export async function sendEvents(
  { freshet, clock, stopping }: ReaderContext,
  name: string,
  options: ReadOptions,
  reply: FastifyReply,
): Promise<void> {
  const response = reply.raw;
  const ended = new AbortController();
  response.once('close', () => ended.abort());
  // The reader may have left while the project was opening.
  if (response.destroyed) ended.abort();

  // The head waits for the first event, so that a mistake in the request still gets its status.
  const begin = (): void => {
    reply.type('text/event-stream').header('x-accel-buffering', 'no').hijack();
    response.writeHead(200, reply.getHeaders() as OutgoingHttpHeaders);
    const end = (): void => {
      ended.abort();
      response.end();
    };
    stopping.addEventListener('abort', end, { signal: ended.signal });
    void keepAlive(clock, ended.signal, () => response.writableNeedDrain || response.write(':\n\n'));
  };

  await follow(freshet, name, options, ended.signal, ({ event, json }) => {
    if (!response.headersSent) begin();
    // A line break would end the field. In JSON text it can only be white space.
    if (response.write(`event: ${event}\ndata: ${json.replace(/[\r\n]/g, ' ')}\n\n`)) return;
    return once(response, 'drain', { signal: ended.signal }).then(
      () => undefined,
      () => ended.abort(),
    );
  });
}
