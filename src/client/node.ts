// The entry `freshet-sql/client` under Node. Node's own WebSocket refuses a snapshot of over 128 MiB, and its `close`
// waits for an answer from a server that may be gone, which keeps the process alive.
import { WebSocket } from 'ws';
import { type Client, type ClientOptions, createClient as createPortable } from './index.ts';
import type { AnyPaths } from './types.ts';

export { RequestError } from './error.ts';

/** A snapshot may be larger than `ws` allows by default. */
class UnlimitedSocket extends WebSocket {
  constructor(url: string, protocols?: string[]) {
    super(url, protocols, { maxPayload: 0 });
  }
}

export function createClient<Paths = AnyPaths>(url: string | URL, options: ClientOptions = {}): Client<Paths> {
  return createPortable(url, { ...options, WebSocket: options.WebSocket ?? UnlimitedSocket });
}
