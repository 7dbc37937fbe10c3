import type { Dispatcher } from 'undici';
import { systemClock } from '../../clock.ts';
import type { Column, Connection } from '../../sql/database.ts';
import { jsonObject } from '../../sql/json.ts';
import { projectHeaders, retryAfterMs } from '../http-headers.ts';
import type { Answer, RowBatch, RowTarget } from '../sink.ts';
import { renderBody } from './body.ts';

export interface WebhookOptions {
  url: string;
  headers: Record<string, string>;
  body?: string;
}

const timeoutMs = 30_000;
/** These blame the rows. Any other failure, such as a wrong URL or token, can be mended, so the rows wait. */
const refusals = new Set([400, 413, 422]);
const longestDetail = 1000;

export class WebhookTarget implements RowTarget {
  /** Not the URL: changing a token in it must not restart the sink. */
  readonly identity = '';
  readonly removes: boolean;
  readonly batchRows: number;
  readonly batchBytes = 500_000;
  readonly #options: WebhookOptions;
  readonly #name: string;
  #client: Dispatcher | undefined;

  constructor(options: WebhookOptions, name: string) {
    this.#options = options;
    this.#name = name;
    this.removes = options.body === undefined;
    this.batchRows = options.body === undefined ? 1000 : 1;
  }

  async render(connection: Connection, rows: string, columns: Column[]): Promise<string> {
    const { body } = this.#options;
    if (body !== undefined) return renderBody(connection, rows, body);
    return `SELECT *, ${jsonObject(columns)} AS __payload FROM (${rows})`;
  }

  async send(batch: RowBatch, signal: AbortSignal): Promise<Answer> {
    const url = new URL(this.#options.url);
    const body = this.removes ? this.#envelope(batch) : (batch.changes[0]?.payload as string);
    const { Client } = await import('undici');
    this.#client ??= new Client(url.origin, { headersTimeout: timeoutMs, bodyTimeout: timeoutMs });
    const headers = {
      'content-type': this.removes || isJson(body) ? 'application/json' : 'text/plain; charset=utf-8',
      'user-agent': 'freshet',
      'idempotency-key': batch.id,
      ...projectHeaders(url, this.#options.headers),
    };
    try {
      const path = url.pathname + url.search;
      return await answerTo(await this.#client.request({ method: 'POST', path, headers, body, signal }), url);
    } catch (error) {
      signal.throwIfAborted();
      // Only the code: a message may quote part of a secret URL.
      return {
        outcome: 'retry',
        reason: `the webhook did not answer (${(error as NodeJS.ErrnoException).code ?? (error as Error).name})`,
      };
    }
  }

  async close(): Promise<void> {
    await this.#client?.destroy();
  }

  #envelope({ id, changes }: RowBatch): string {
    const upsert = changes.flatMap(({ payload }) => payload ?? []);
    const remove = changes.flatMap(({ key, payload }) => (payload === null ? key : []));
    return `{"sink":${JSON.stringify(this.#name)},"id":"${id}","upsert":[${upsert.join()}],"remove":[${remove.join()}]}`;
  }
}

async function answerTo({ statusCode, headers, body }: Dispatcher.ResponseData, url: URL): Promise<Answer> {
  const reason = `the webhook answered ${statusCode}`;
  if (refusals.has(statusCode)) {
    const detail = await shortText(body);
    return { outcome: 'refused', reason: detail && !quotes(detail, url) ? `${reason}: ${detail}` : reason };
  }
  await body.dump();
  if (statusCode >= 200 && statusCode < 300) return { outcome: 'accepted' };
  return { outcome: 'retry', reason, afterMs: retryAfterMs(headers, systemClock.now()) };
}

/** A short answer, whole. A longer one is left out, since cutting it could leave half a secret that is not hidden. */
async function shortText(body: AsyncIterable<Buffer>): Promise<string> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of body) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length > longestDetail) return '';
  }
  return bytes.toString().trim();
}

/** Any part of a webhook's address may be its key. */
function quotes(text: string, { pathname, search, searchParams }: URL): boolean {
  const parts = [...pathname.split('/'), ...searchParams.values()].filter((part) => part.length > 3);
  return [...parts, pathname.slice(1), search.slice(1)].some((part) => part && text.includes(part));
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
