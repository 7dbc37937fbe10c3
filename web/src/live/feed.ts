import { type RowId, RowSet, rowId } from '../../../src/client/rows.ts';
import type { Column } from '../../../src/sql/database.ts';
import {
  type Change,
  type Failure,
  failureOf,
  type Message,
  type Receiver,
  type Request,
  type Row,
  type Snapshot,
} from './connection.ts';
import { Latency, type Measure } from './latency.ts';
import { PackedStore } from './packed.ts';
import { Store } from './store.ts';

export interface FeedState {
  /** `waiting`: there is nothing to ask for yet. `loading`: the first rows have not come. */
  status: 'waiting' | 'loading' | 'live' | 'empty' | 'stale' | 'failed';
  /** Its rows answer an earlier request, and stay until the next snapshot. */
  pending: boolean;
  /** Grows whenever the rows change. */
  version: number;
  failure?: Failure;
}

/** With `reset`, `upsert` holds every row, and all that came before is gone. */
export type Delta = Change & { reset: boolean };

/**
 * A panel's rows, through all of its requests. `listen` tells at most once a frame, in the frame, that something has
 * changed. No work is done on all the rows unless `rows` is called.
 */
export class Feed extends Store<FeedState> {
  readonly latency = new Latency();
  /** Of the rows on hand: the request that they answer, and a SELECT that gives them. */
  request: Request | undefined;
  sql: string | undefined;
  readonly #watchers = new Set<(delta: Delta) => void>();
  readonly #rows = new RowSet(new PackedStore());
  #version = 0;
  #phase: 'waiting' | 'loading' | 'live' | 'stale' = 'loading';
  #pending = false;
  #failure: Failure | undefined;
  #causes: { measure: Measure; since: number }[] = [];
  #scheduled = false;

  constructor() {
    super({ status: 'loading', pending: false, version: 0 });
  }

  /** Holds a plain result, in its own order. */
  static of(columns: Column[], rows: Row[]): Feed {
    const feed = new Feed();
    feed.#phase = 'live';
    feed.#reset({ columns, key: ['_id'], rows: rows.map((row, _id) => ({ ...row, _id })) });
    feed.#publish();
    return feed;
  }

  get columns(): Column[] {
    return this.#rows.columns;
  }

  get key(): string[] {
    return this.#rows.key;
  }

  get size(): number {
    return this.#rows.size;
  }

  /** In the request's order, or else in that of their arrival. The array is the same until the rows change. */
  readonly rows = (): Row[] => this.#rows.rows();

  idOf(row: Row): RowId {
    return rowId(row, this.key);
  }

  /** Tells of each message as it arrives, after a reset with the rows on hand. Returns a function that stops it. */
  watch(watcher: (delta: Delta) => void): () => void {
    this.#watchers.add(watcher);
    watcher({ reset: true, upsert: this.#rows.unsorted(), remove: [] });
    return () => this.#watchers.delete(watcher);
  }

  /** Drops the rows, for there is nothing to ask. */
  wait(): void {
    [this.#phase, this.#pending, this.#failure] = ['waiting', false, undefined];
    [this.request, this.sql] = [undefined, undefined];
    this.#reset({ columns: this.columns, key: this.key, rows: [] });
    this.#schedule();
  }

  /** Takes the messages of a new subscription. */
  receiver(request: Request): Receiver {
    let askedAt: number | undefined;
    if (this.#phase === 'waiting') this.#phase = 'loading';
    this.#pending = true;
    this.#schedule();
    return {
      asked: () => {
        askedAt = performance.now();
      },
      disconnected: () => {
        if (this.#phase === 'live') this.#phase = 'stale';
        this.#schedule();
      },
      receive: (message, at) => {
        if (message.event !== 'error') {
          if (askedAt !== undefined) this.#causes.push({ measure: 'load', since: askedAt });
          else if (message.ms !== undefined) this.#causes.push({ measure: 'event', since: at - message.ms });
        }
        askedAt = undefined;
        this.#receive(message, request);
      },
    };
  }

  #receive(message: Message, request: Request): void {
    this.#pending = false;
    this.#schedule();
    if (message.event === 'error') this.#failure = failureOf(message.data);
    else if (message.event === 'change') {
      this.#rows.apply(message.data);
      this.#tell({ reset: false, ...message.data });
    } else {
      [this.request, this.sql] = [request, message.sql];
      [this.#phase, this.#failure] = ['live', undefined];
      this.#reset(message.data);
    }
  }

  #reset(snapshot: Snapshot): void {
    this.#rows.reset(snapshot, this.request?.order);
    this.#tell({ reset: true, upsert: snapshot.rows, remove: [] });
  }

  #tell(delta: Delta): void {
    this.#version++;
    for (const watcher of this.#watchers) watcher(delta);
  }

  #schedule(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    requestAnimationFrame(() => {
      this.#scheduled = false;
      this.latency.painting(this.#causes.splice(0));
      this.#publish();
    });
  }

  #publish(): void {
    const status = this.#failure ? 'failed' : this.#phase === 'live' && this.size === 0 ? 'empty' : this.#phase;
    this.set({ status, pending: this.#pending, version: this.#version, failure: this.#failure });
  }
}
