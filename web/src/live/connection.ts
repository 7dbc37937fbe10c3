import type { ReadOptions } from '../../../src/api.ts';
import type { Column } from '../../../src/sql/database.ts';
import { Store } from './store.ts';

export type Row = Record<string, unknown>;

/** Asks for some rows of a relation, which the server then keeps current. */
export interface Request extends ReadOptions {
  name: string;
}

export interface Failure {
  message: string;
  hint?: string;
}

/** The problem document that ends a subscription which could not start. */
interface Refusal {
  detail: string;
  hint?: string;
}

export interface Snapshot {
  columns: Column[];
  key: string[];
  rows: Row[];
}

export interface Change {
  upsert: Row[];
  /** Only the columns of the key. */
  remove: Row[];
}

/** `ms` is the server's time from the message's cause until it was sent. */
export type Message =
  | { event: 'snapshot'; data: Snapshot; ms?: number; sql?: string }
  | { event: 'change'; data: Change; ms?: number }
  | { event: 'error'; data: Failure | Refusal };

export function failureOf(data: Failure | Refusal): Failure {
  return { message: 'detail' in data ? data.detail : data.message, hint: data.hint };
}

export interface Receiver {
  /** `at` is when the message arrived, by `performance.now()`. */
  receive(message: Message, at: number): void;
  /** The request has just been sent, for the first time or again. */
  asked?(): void;
  /** The rows are out of date until the next snapshot. */
  disconnected(): void;
}

const firstRetryMs = 250;
const lastRetryMs = 4000;

/** The one WebSocket that all panels share. After a break it subscribes again, and snapshots catch the panels up. */
export class Connection {
  readonly open = new Store(false);
  readonly #url: URL;
  readonly #subscriptions = new Map<number, { request: Request; receiver: Receiver }>();
  #socket: WebSocket;
  #retry: number | undefined;
  #retryMs = firstRetryMs;
  #nextId = 1;

  constructor(url: URL) {
    this.#url = url;
    this.#socket = this.#connect();
  }

  subscribe(request: Request, receiver: Receiver): () => void {
    const id = this.#nextId++;
    this.#subscriptions.set(id, { request, receiver });
    if (this.open.get()) this.#ask(id);
    else receiver.disconnected();
    return () => {
      this.#subscriptions.delete(id);
      this.#send({ id, unsubscribe: true });
    };
  }

  restart(): void {
    this.#drop();
    this.#socket = this.#connect();
  }

  #connect(): WebSocket {
    const socket = new WebSocket(this.#url);
    socket.onopen = () => {
      this.#retryMs = firstRetryMs;
      this.open.set(true);
      for (const id of this.#subscriptions.keys()) this.#ask(id);
    };
    socket.onmessage = ({ data, timeStamp }: MessageEvent<string>) => {
      const message: Message & { id: number } = JSON.parse(data);
      const subscription = this.#subscriptions.get(message.id);
      subscription?.receiver.receive(message, timeStamp);
      if (subscription && message.event === 'error' && 'detail' in message.data) {
        // Its view may heal.
        setTimeout(() => socket === this.#socket && this.#ask(message.id), lastRetryMs);
      }
    };
    socket.onclose = () => {
      this.#drop();
      this.#retry = window.setTimeout(() => this.restart(), this.#retryMs * (0.5 + Math.random() / 2));
      this.#retryMs = Math.min(this.#retryMs * 2, lastRetryMs);
    };
    return socket;
  }

  #drop(): void {
    clearTimeout(this.#retry);
    this.#socket.onclose = null;
    this.#socket.close();
    this.open.set(false);
    for (const { receiver } of this.#subscriptions.values()) receiver.disconnected();
  }

  #ask(id: number): void {
    const subscription = this.#subscriptions.get(id);
    if (!subscription) return;
    const { name, ...options } = subscription.request;
    subscription.receiver.asked?.();
    this.#send({ id, subscribe: name, ...options });
  }

  #send(message: object): void {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }
}
