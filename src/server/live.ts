import type { WebSocket } from '@fastify/websocket';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import type { LiveEvent } from '../api.ts';
import { FreshetError, messageOf } from '../error.ts';
import type { Context } from './context.ts';
import { problem, problemOf, sendProblem } from './problem.ts';
import { MAX_LIMIT } from './reads.ts';
import { follow, keepAlive } from './subscription.ts';

export const MESSAGE_LIMIT = 2 ** 20;
const MAX_SUBSCRIPTIONS = 1000;

const addressed = z.looseObject({ id: z.union([z.number(), z.string()], 'expected a number or a string') });
const unsubscription = z.strictObject({ unsubscribe: z.literal(true) });
const subscription = z.strictObject({
  subscribe: z.string(),
  parameters: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String)).optional(),
  order: z.array(z.string()).optional(),
  limit: z.int().min(1).max(MAX_LIMIT).optional(),
});

type Id = z.infer<typeof addressed>['id'];

export function liveRoute(app: FastifyInstance, context: Context): void {
  app.route({
    method: 'GET',
    url: '/api/v1/live',
    handler: (_request, reply) =>
      sendProblem(reply.header('upgrade', 'websocket'), problem(426, '/api/v1/live is a WebSocket')),
    wsHandler(socket) {
      carrySubscriptions(socket, context);
      dropWhenSilent(socket, context);
    },
  });
}

function carrySubscriptions(socket: WebSocket, { freshet }: Context): void {
  const running = new Map<Id, AbortController>();

  /** Resolves once the operating system has the message, so a slow reader holds back only its own changes. */
  const send = (id: Id | null, { event, json }: LiveEvent): Promise<void> =>
    new Promise((resolve) =>
      socket.send(`{"id":${JSON.stringify(id)},"event":"${event}","data":${json}}`, () => resolve()),
    );

  const end = (id: Id): void => {
    running.get(id)?.abort();
    running.delete(id);
  };

  const subscribe = async (id: Id, { subscribe: name, ...options }: z.infer<typeof subscription>): Promise<void> => {
    end(id);
    if (running.size >= MAX_SUBSCRIPTIONS) {
      throw new FreshetError('too_large', `a connection carries at most ${MAX_SUBSCRIPTIONS} subscriptions`);
    }
    const ended = new AbortController();
    running.set(id, ended);
    try {
      await follow(freshet, name, options, ended.signal, (event) => send(id, event));
    } catch (error) {
      // By now the id may belong to a newer subscription.
      if (ended.signal.aborted) return;
      end(id);
      throw error;
    }
  };

  socket.on('message', async (data) => {
    let sender: Id | null = null;
    try {
      const { id, ...request } = checked(addressed, parseJson(String(data)));
      sender = id;
      if (unsubscription.safeParse(request).success) end(id);
      else await subscribe(id, checked(subscription, request));
    } catch (error) {
      await send(sender, { event: 'error', json: JSON.stringify(problemOf(error)) });
    }
  });
  socket.once('close', () => [...running.keys()].forEach(end));
}

/** A peer that vanished without a word would otherwise keep its subscriptions for good. */
function dropWhenSilent(socket: WebSocket, { clock }: Context): void {
  const closed = new AbortController();
  let unanswered = 0;
  socket.once('close', () => closed.abort());
  socket.on('pong', () => {
    unanswered = 0;
  });
  void keepAlive(clock, closed.signal, () => (unanswered++ < 4 ? socket.ping() : socket.terminate()));
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new FreshetError('invalid', `the message is not JSON: ${messageOf(error)}`);
  }
}

function checked<Message>(schema: z.ZodType<Message>, value: unknown): Message {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const mistakes = error.issues.map(({ path, message }) => (path.length ? `"${path.join('.')}": ${message}` : message));
  throw new FreshetError('invalid', mistakes.join('; '));
}
