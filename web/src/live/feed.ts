import type { Failure, Message, Receiver, Row } from './connection.ts';
import { RowSet } from './rows.ts';
import { Store } from './store.ts';

export interface FeedState {
  status: 'loading' | 'live' | 'empty' | 'stale' | 'failed';
  /** In the order that was asked for. */
  rows: Row[];
  key: string[];
  failure?: Failure;
}

/** One subscription's rows. Listeners hear at most once a frame, and not at all while the tab is hidden. */
export class Feed extends Store<FeedState> implements Receiver {
  readonly #order: string[];
  #rows: RowSet | undefined;
  #key: string[] = [];
  #failure: Failure | undefined;
  #stale = false;
  #scheduled = false;

  constructor(order: string[]) {
    super({ status: 'loading', rows: [], key: [] });
    this.#order = order;
  }

  receive(message: Message | { event: 'disconnected' }): void {
    switch (message.event) {
      case 'snapshot':
        this.#key = message.data.key;
        this.#rows = new RowSet(message.data.columns, this.#key, this.#order);
        this.#rows.apply(message.data.rows);
        this.#failure = undefined;
        this.#stale = false;
        break;
      case 'change':
        this.#rows?.apply(message.data.upsert, message.data.remove);
        break;
      case 'error':
        this.#failure = 'detail' in message.data ? { ...message.data, message: message.data.detail } : message.data;
        break;
      case 'disconnected':
        this.#stale = true;
    }
    if (this.#scheduled) return;
    this.#scheduled = true;
    requestAnimationFrame(() => {
      this.#scheduled = false;
      const rows = this.#rows?.sorted() ?? [];
      this.set({ status: this.#status(rows), rows, key: this.#key, failure: this.#failure });
    });
  }

  #status(rows: Row[]): FeedState['status'] {
    if (this.#failure) return 'failed';
    if (!this.#rows) return 'loading';
    if (this.#stale) return 'stale';
    return rows.length > 0 ? 'live' : 'empty';
  }
}
