import { backoffMs, longestWaitMs } from './backoff.ts';
import type { Message } from './messages.ts';

/** What the WebSockets of browsers and of `ws` have in common. */
export interface Socket {
  addEventListener(type: 'open' | 'close' | 'error', listener: () => void): void;
  addEventListener(type: 'message', listener: (event: { data: unknown; timeStamp?: number }) => void): void;
  send(text: string): void;
  close(): void;
  terminate?(): void;
}

export interface Receiver {
  /** `at` is when the message arrived, by `performance.now()`. */
  receive(message: Message, at: number): void;
  /** The request has just been sent, for the first time or again. */
  asked?(): void;
  /** The rows are out of date until the next snapshot. */
  disconnected(): void;
}

type Timer = ReturnType<typeof setTimeout>;

/** `refused`: it ended without having opened. */
export type SocketState = 'open' | 'closed' | 'refused';

/** A socket that a sleep or a change of network has cut off says nothing, so a quiet one is asked for a sign of life. */
const heartbeat = { everyMs: 15_000, misses: 3 };

/** One WebSocket for many subscriptions. After a break it subscribes again, and snapshots catch the receivers up. */
export class Connection<Request extends { name: string } = { name: string }> {
  readonly #dial: () => Socket;
  readonly #changed: (state: SocketState) => void;
  readonly #subscriptions = new Map<number, { request: Request; receiver: Receiver; again?: Timer }>();
  #socket: Socket | undefined;
  #open = false;
  #timer: Timer | undefined;
  #failures = 0;
  #silentBeats = 0;
  #nextId = 1;

  constructor(dial: () => Socket, changed: (state: SocketState) => void) {
    this.#dial = dial;
    this.#changed = changed;
    this.#connect();
  }

  subscribe(request: Request, receiver: Receiver): () => void {
    const id = this.#nextId++;
    this.#subscriptions.set(id, { request, receiver });
    if (this.#open) this.#ask(id);
    else receiver.disconnected();
    return () => {
      clearTimeout(this.#subscriptions.get(id)?.again);
      this.#subscriptions.delete(id);
      this.#send({ id, unsubscribe: true });
    };
  }

  restart(): void {
    this.close();
    this.#connect();
    this.#tellOfBreak('closed');
  }

  close(): void {
    const socket = this.#socket;
    [this.#socket, this.#open] = [undefined, false];
    clearTimeout(this.#timer);
    for (const { again } of this.#subscriptions.values()) clearTimeout(again);
    if (socket?.terminate) socket.terminate();
    else socket?.close();
  }

  #connect(): void {
    const socket = this.#dial();
    [this.#socket, this.#silentBeats] = [socket, 0];
    socket.addEventListener('open', () => socket === this.#socket && this.#opened());
    socket.addEventListener('message', ({ data, timeStamp = performance.now() }) => {
      if (socket === this.#socket) this.#receive(JSON.parse(String(data)), timeStamp);
    });
    socket.addEventListener('close', () => socket === this.#socket && this.#lost());
    // A `close` follows. Without a listener, `ws` would throw.
    socket.addEventListener('error', () => {});
    this.#timer = setTimeout(() => this.#beat(), heartbeat.everyMs);
  }

  #opened(): void {
    [this.#open, this.#failures, this.#silentBeats] = [true, 0, 0];
    for (const id of this.#subscriptions.keys()) this.#ask(id);
    this.#changed('open');
  }

  #receive(message: Message & { id: number }, at: number): void {
    this.#silentBeats = 0;
    const subscription = this.#subscriptions.get(message.id);
    if (!subscription) return;
    // It did not start, but an edit may bring what it asks for.
    if (message.event === 'error' && message.data.status !== undefined)
      subscription.again = setTimeout(() => this.#ask(message.id), longestWaitMs);
    subscription.receiver.receive(message, at);
  }

  #beat(): void {
    if (this.#silentBeats > 0) this.#send({ id: 0, ping: true });
    if (this.#silentBeats++ >= heartbeat.misses) this.#lost();
    else this.#timer = setTimeout(() => this.#beat(), heartbeat.everyMs);
  }

  #lost(): void {
    const state = this.#open ? 'closed' : 'refused';
    this.close();
    this.#timer = setTimeout(() => this.#connect(), backoffMs(++this.#failures));
    this.#tellOfBreak(state);
  }

  #tellOfBreak(state: SocketState): void {
    this.#changed(state);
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
    if (this.#open) this.#socket?.send(JSON.stringify(message));
  }
}
