// The entry `freshet-sql/client`. It imports no package, and nothing of Node or the engine.
import { Client, type ClientOptions } from './client.ts';
import type { AnyPaths } from './types.ts';

export { RequestError } from './error.ts';
export type { Handlers, Status, Subscription } from './live.ts';
export type { Change, Column, Receipt, Row } from './messages.ts';
export type { PushOptions } from './push.ts';
export type { Page, Reading } from './reading.ts';
export type { InputOf, ParametersOf, ReadOptions, RowOf } from './types.ts';
export type { Writer, WriterOptions } from './writer.ts';
export type { Client, ClientOptions };

/** `url` is that of the project's page. `Paths` is the `paths` that openapi-typescript generates for the project. */
export function createClient<Paths = AnyPaths>(url: string | URL, options: ClientOptions = {}): Client<Paths> {
  const { WebSocket } = globalThis as Pick<ClientOptions, 'WebSocket'>;
  return new Client(url, { ...options, WebSocket: options.WebSocket ?? WebSocket });
}
