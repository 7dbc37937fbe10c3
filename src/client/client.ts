import { lineOf } from './lines.ts';
import { Live, type SocketClass } from './live.ts';
import type { Receipt, Row } from './messages.ts';
import { type PushOptions, pushLines } from './push.ts';
import { type Page, Reading } from './reading.ts';
import { Transport, type TransportOptions } from './transport.ts';
import type { AnyPaths, Exactly, InputOf, Names, ParametersOf, ReadOptions, RowOf } from './types.ts';
import { Writer, type WriterOptions } from './writer.ts';

export interface ClientOptions extends TransportOptions {
  WebSocket?: SocketClass;
}

type QueryArguments<Parameters, Options> =
  Record<never, never> extends Parameters
    ? [parameters?: Parameters, options?: Options]
    : [parameters: Parameters, options?: Options];

export class Client<Paths = AnyPaths> {
  readonly #transport: Transport;
  readonly #live: Live;

  constructor(url: string | URL, options: ClientOptions) {
    this.#transport = new Transport(url, options);
    this.#live = new Live(this.#transport, options.token, options.WebSocket);
  }

  /** Stores rows in one request, whole or not at all, and once however often it has to be sent. */
  async push<Name extends Names<Paths, 'streams'>, Given extends InputOf<Paths, Name>>(
    name: Name,
    rows: readonly Exactly<Given, InputOf<Paths, Name>>[],
    options: PushOptions = {},
  ): Promise<Receipt> {
    return pushLines(this.#transport, name, rows.map(lineOf).join(''), options);
  }

  /** For rows that come one at a time. */
  writer<Name extends Names<Paths, 'streams'>>(name: Name, options: WriterOptions = {}): Writer<InputOf<Paths, Name>> {
    return new Writer((body, idempotencyKey) => pushLines(this.#transport, name, body, { idempotencyKey }), options);
  }

  /** A view, a stream or a table. */
  view<Name extends Names<Paths, 'views'>, Picked extends keyof RowOf<Paths, 'views', Name>>(
    name: Name,
    options?: ReadOptions<RowOf<Paths, 'views', Name>, Picked>,
  ): Reading<Pick<RowOf<Paths, 'views', Name>, Picked>> {
    const target = { collection: 'views', name, parameters: {} } as const;
    return new Reading(this.#transport, this.#live, target, (options ?? {}) as ReadOptions);
  }

  query<Name extends Names<Paths, 'queries'>, Picked extends keyof RowOf<Paths, 'queries', Name>>(
    name: Name,
    ...[parameters, options]: QueryArguments<
      ParametersOf<Paths, Name>,
      ReadOptions<RowOf<Paths, 'queries', Name>, Picked>
    >
  ): Reading<Pick<RowOf<Paths, 'queries', Name>, Picked>> {
    const target = { collection: 'queries', name, parameters: (parameters ?? {}) as Row } as const;
    return new Reading(this.#transport, this.#live, target, (options ?? {}) as ReadOptions);
  }

  /** One read-only SELECT. With `limit`, a longer result is cut short and marked `truncated`. */
  sql<R = Row>(
    sql: string,
    { limit, signal }: { limit?: number; signal?: AbortSignal } = {},
  ): Promise<Page<R> & { truncated?: true }> {
    const headers = { 'content-type': 'application/json' };
    return this.#transport.call('sql', { body: JSON.stringify({ sql, limit }), headers, signal });
  }

  /** Ends all subscriptions. Writers are not touched: flush those first. */
  close(): void {
    this.#live.close();
  }
}
