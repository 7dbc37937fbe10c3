import { Connection, type Socket } from './connection.ts';
import { RequestError } from './error.ts';
import type { Change, Column, Row } from './messages.ts';
import type { Request } from './request.ts';
import { RowSet } from './rows.ts';
import type { Transport } from './transport.ts';

export type SocketClass = new (url: string, protocols?: string[]) => Socket;

/** `stale`: the rows are from before a break or an error, and a snapshot will replace them. */
export type Status = 'connecting' | 'live' | 'stale' | 'closed';

export interface Handlers<R> {
  /** All rows, in order, after each change. */
  onRows?(rows: R[]): void;
  /** Only what has changed. With `reset`, `upsert` has every row: at first, and after each break. */
  onChange?(change: Change<R> & { reset: boolean }): void;
  onStatus?(status: Status): void;
  /** The subscription goes on, and recovers if it can. By default the error goes to `console.error`. */
  onError?(error: RequestError): void;
}

export interface Subscription<R> {
  readonly rows: R[];
  readonly columns: Column[];
  readonly status: Status;
  close(): void;
}

/** A client's subscriptions. They share a WebSocket, which is open only while there are any. */
export class Live {
  readonly #transport: Transport;
  readonly #dial: () => Socket;
  readonly #running = new Set<{ close(): void; fail(error: RequestError): void }>();
  #connection: Connection<Request> | undefined;
  #probing: AbortController | undefined;

  constructor(transport: Transport, token: string | undefined, socketClass: SocketClass | undefined) {
    this.#transport = transport;
    // A browser can set no other header on a WebSocket, and a URL would take the token into logs.
    const protocols = token ? ['freshet', `bearer.${base64url(token)}`] : [];
    this.#dial = () => {
      if (!socketClass) throw new TypeError('this runtime has no WebSocket; pass one as the option "WebSocket"');
      return new socketClass(new URL('live', transport.api).href.replace(/^http/, 'ws'), protocols);
    };
  }

  subscribe(request: Request, handlers: Handlers<Row>, signal?: AbortSignal): Subscription<Row> {
    signal?.throwIfAborted();
    this.#connection ??= new Connection(this.#dial, (state) => state === 'refused' && void this.#askWhy());
    const { onRows, onChange, onStatus, onError = console.error } = handlers;
    const set = new RowSet();
    let status: Status = 'connecting';
    let told: string | undefined;
    const become = (next: Status): void => {
      if (status === next || status === 'closed' || (status === 'connecting' && next === 'stale')) return;
      status = next;
      onStatus?.(next);
    };
    const fail = (error: RequestError): void => {
      become('stale');
      if (told === error.message) return;
      told = error.message;
      onError(error);
    };
    const unsubscribe = this.#connection.subscribe(request, {
      disconnected: () => become('stale'),
      receive({ event, data }) {
        if (event === 'error') return fail(new RequestError(data));
        const change = event === 'snapshot' ? { upsert: data.rows, remove: [] } : data;
        if (event === 'snapshot') set.reset(data, request.order);
        else set.apply(data);
        told = undefined;
        become('live');
        onChange?.({ ...change, reset: event === 'snapshot' });
        if (status === 'live') onRows?.(set.rows());
      },
    });
    const close = (): void => {
      if (!this.#running.delete(entry)) return;
      signal?.removeEventListener('abort', close);
      unsubscribe();
      if (this.#running.size === 0) {
        this.#connection?.close();
        this.#connection = undefined;
        this.#probing?.abort();
      }
      become('closed');
    };
    const entry = { close, fail };
    this.#running.add(entry);
    signal?.addEventListener('abort', close);
    return {
      close,
      get rows() {
        return set.rows();
      },
      get columns() {
        return set.columns;
      },
      get status() {
        return status;
      },
    };
  }

  close(): void {
    for (const { close } of this.#running) close();
  }

  /** A WebSocket does not tell why it was refused. A plain request to the same address does. */
  async #askWhy(): Promise<void> {
    if (this.#probing) return;
    this.#probing = new AbortController();
    const error = await this.#transport.call('live', { retryForMs: 0, signal: this.#probing.signal }).catch((e) => e);
    this.#probing = undefined;
    // 426 is the answer of a server that is ready, and none or 5xx that of one which is on its way.
    const { status = 503 } = error instanceof RequestError ? error : {};
    if (status < 500 && status !== 426) for (const { fail } of this.#running) fail(error as RequestError);
  }
}

function base64url(text: string): string {
  return btoa(text).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}
