import type { Column } from '../../../src/sql/database.ts';
import { Store } from './store.ts';

export type Row = Record<string, unknown>;

/** Asks for the first `limit` rows of a relation, which the server then keeps current. */
export interface Request {
  name: string;
  parameters?: Record<string, string>;
  /** Column names, each with a leading `-` for descending order. */
  order: string[];
  limit: number;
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

export type Message =
  | { event: 'snapshot'; data: { columns: Column[]; key: string[]; rows: Row[] } }
  | { event: 'change'; data: { upsert: Row[]; remove: Row[] } }
  | { event: 'error'; data: Failure | Refusal };

export interface Receiver {
  /** `disconnected` means that the rows are out of date until the next snapshot. */
  receive(message: Message | { event: 'disconnected' }): void;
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
    this.#ask(id);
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
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      const message: Message & { id: number } = JSON.parse(data);
      const subscription = this.#subscriptions.get(message.id);
      subscription?.receiver.receive(message);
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
    for (const { receiver } of this.#subscriptions.values()) receiver.receive({ event: 'disconnected' });
  }

  #ask(id: number): void {
    const subscription = this.#subscriptions.get(id);
    if (!subscription) return;
    const { name, parameters = {}, order, limit } = subscription.request;
    this.#send({ id, subscribe: name, parameters, order, limit });
  }

  #send(message: object): void {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }
}
