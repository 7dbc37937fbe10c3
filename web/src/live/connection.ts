import type { ReadOptions } from '../../../src/api.ts';
import { Connection as Reconnecting } from '../../../src/client/connection.ts';
import type { Problem } from '../../../src/client/messages.ts';
import { Store } from './store.ts';

export type { Receiver } from '../../../src/client/connection.ts';
export type { Change, Message, Row, Snapshot } from '../../../src/client/messages.ts';

/** Asks for some rows of a relation, which the server then keeps current. */
export interface Request extends ReadOptions {
  name: string;
}

export interface Failure {
  message: string;
  hint?: string;
}

export function failureOf({ detail, hint }: Problem): Failure {
  return { message: detail, hint };
}

/** The one WebSocket that all panels share. */
export class Connection extends Reconnecting<Request> {
  readonly open = new Store(false);

  constructor(url: URL) {
    super(
      () => new WebSocket(url),
      (state) => this.open.set(state === 'open'),
    );
  }
}
