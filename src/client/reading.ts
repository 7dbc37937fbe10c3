import type { Handlers, Live, Subscription } from './live.ts';
import type { Column, Row } from './messages.ts';
import { type Request, requestOf, searchOf } from './request.ts';
import type { Transport } from './transport.ts';
import type { ReadOptions } from './types.ts';

export interface Page<R> {
  columns: Column[];
  rows: R[];
}

export interface Target {
  collection: 'views' | 'queries';
  name: string;
  parameters: Row;
}

/** Some rows of a relation or a query. Nothing is asked for until they are read or subscribed to. */
export class Reading<R> implements AsyncIterable<R> {
  readonly #transport: Transport;
  readonly #live: Live;
  readonly #collection: Target['collection'];
  readonly #request: Request;
  readonly #options: ReadOptions;

  constructor(transport: Transport, live: Live, { collection, name, parameters }: Target, options: ReadOptions) {
    [this.#transport, this.#live, this.#collection, this.#options] = [transport, live, collection, options];
    this.#request = requestOf(name, parameters, options);
  }

  async all(): Promise<R[]> {
    const pages: R[][] = [];
    for await (const { rows } of this.pages()) pages.push(rows);
    return pages.flat() as R[];
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<R> {
    for await (const { rows } of this.pages()) yield* rows;
  }

  async *pages(): AsyncGenerator<Page<R>> {
    const { pageSize = 10_000, signal } = this.#options;
    const path = `${this.#collection}/${encodeURIComponent(this.#request.name)}`;
    let wanted = this.#request.limit ?? Infinity;
    let search: string | undefined = `?${searchOf(this.#request, pageSize)}`;
    while (search) {
      const page: Page<R> & { next?: string } = await this.#transport.call(path + search, { signal });
      yield { columns: page.columns, rows: page.rows.slice(0, wanted) };
      wanted -= page.rows.length;
      // Not the link's path, which lacks a prefix that a proxy has taken off.
      search = wanted > 0 ? page.next?.slice(page.next.indexOf('?')) : undefined;
    }
  }

  /** Keeps the rows current, through breaks and restarts, until it is closed. */
  subscribe(handlers: Handlers<R> = {}): Subscription<R> {
    const { order = this.#collection === 'queries' ? ['_id'] : [], columns } = this.#request;
    // A change does not say where its rows go, so they are sorted here.
    const sorting = order.map((term) => term.replace(/^-/, '')).filter((name) => name !== '_id');
    const request = { ...this.#request, order, columns: columns && [...columns, ...sorting] };
    return this.#live.subscribe(request, handlers as Handlers<Row>, this.#options.signal) as Subscription<R>;
  }
}
