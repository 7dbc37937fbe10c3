import type { WebSocket } from '@fastify/websocket';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import type { LiveEvent } from '../api.ts';
import { FreshetError } from '../error.ts';
import { contextFor, type ReaderContext } from './access/reader.ts';
import type { Context } from './context.ts';
import { problem, problemOf, sendProblem } from './problem.ts';
import { checked, parseJson, readOptions } from './read-options.ts';
import { follow, keepAlive } from './subscription.ts';

export const MESSAGE_LIMIT = 2 ** 20;
const MAX_SUBSCRIPTIONS = 1000;

const addressed = z.looseObject({ id: z.union([z.number(), z.string()], 'expected a number or a string') });
const unsubscription = z.strictObject({ unsubscribe: z.literal(true) });
const ping = z.strictObject({ ping: z.literal(true) });
const subscription = readOptions.extend({ subscribe: z.string() });

type Id = z.infer<typeof addressed>['id'];

export function liveRoute(app: FastifyInstance, context: Context): void {
  app.route({
    method: 'GET',
    url: '/api/v1/live',
    handler: (_request, reply) =>
      sendProblem(reply.header('upgrade', 'websocket'), problem(426, '/api/v1/live is a WebSocket')),
    wsHandler(socket, request) {
      carrySubscriptions(socket, contextFor(request, context));
      dropWhenSilent(socket, context);
    },
  });
}

function carrySubscriptions(socket: WebSocket, { freshet }: ReaderContext): void {
  const running = new Map<Id, AbortController>();

  /** Resolves once the operating system has the message, so a slow reader holds back only its own changes. */
  const send = (id: Id | null, { json, ...head }: LiveEvent): Promise<void> =>
    new Promise((resolve) =>
      socket.send(`${JSON.stringify({ id, ...head }).slice(0, -1)},"data":${json}}`, () => resolve()),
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
      const { id, ...request } = checked(addressed, parseJson(String(data), 'the message'));
      sender = id;
      if (unsubscription.safeParse(request).success) end(id);
      else if (ping.safeParse(request).success) socket.send(JSON.stringify({ id, event: 'pong' }));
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
