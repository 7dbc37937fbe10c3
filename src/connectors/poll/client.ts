import { STATUS_CODES } from 'node:http';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { Agent, type Dispatcher } from 'undici';
import { FreshetError, messageOf } from '../../error.ts';
import { projectHeaders, retryAfterMs } from '../http-headers.ts';
import { RetryAfter } from '../pause.ts';
import type { SourceContext } from '../source-connector.ts';
import type { PollOptions } from './connector.ts';

const largestReply = 256 << 20;
const mostRedirects = 5;
const day = 86_400_000;

/** The headers that ask for a reply only if it has changed. */
export type Conditions = Partial<Record<'if-none-match' | 'if-modified-since', string>>;

export interface Reply {
  body: Buffer;
  contentType: string;
  conditions: Conditions;
}

type Context = Pick<SourceContext, 'signal' | 'clock'>;
type Response = Dispatcher.ResponseData;

/** Gets whole replies. Its errors never name an address, which may hold a secret. */
export class Client {
  readonly #agent = new Agent({ headersTimeout: 0, bodyTimeout: 0 });
  readonly #options: PollOptions;
  readonly #context: Context;

  constructor(options: PollOptions, context: Context) {
    this.#options = options;
    this.#context = context;
  }

  /** Resolves to undefined if there is nothing new. */
  async get(url: URL, conditions: Conditions = {}): Promise<Reply | undefined> {
    const request = new AbortController();
    const abort = (): void => request.abort();
    const timer = setTimeout(abort, this.#options.timeout);
    this.#context.signal.addEventListener('abort', abort);
    try {
      this.#context.signal.throwIfAborted();
      return await this.#follow(url, conditions, request.signal);
    } catch (error) {
      if (error instanceof FreshetError) throw error;
      if (request.signal.aborted) {
        throw new FreshetError('failed', `no whole reply came in ${this.#options.timeout / 1000} s`, {
          hint: "If the server is only slow, raise 'timeout'.",
        });
      }
      throw new FreshetError('failed', reasonOf(error));
    } finally {
      clearTimeout(timer);
      this.#context.signal.removeEventListener('abort', abort);
    }
  }

  close(): Promise<void> {
    return this.#agent.destroy();
  }

  async #follow(start: URL, conditions: Conditions, signal: AbortSignal): Promise<Reply | undefined> {
    for (let url = start, redirects = 0; redirects <= mostRedirects; redirects += 1) {
      const headers = { 'user-agent': 'freshet', 'accept-encoding': 'gzip', ...this.#credentials(url), ...conditions };
      const path = url.pathname + url.search;
      const response = await this.#agent.request({ origin: url.origin, path, method: 'GET', headers, signal });
      const status = response.statusCode;
      if (status === 200 || status === 203) return replyOf(response);
      await response.body.dump();
      if (status === 304 || status === 204) return undefined;
      const location = header(response, 'location');
      if (status < 300 || status >= 400 || !location) throw this.#refusal(response);
      url = new URL(location, url);
    }
    throw new FreshetError('invalid', `it redirects more than ${mostRedirects} times`);
  }

  /** The project's headers go only to the server that it names, or to the same one over TLS. */
  #credentials(url: URL): Record<string, string> {
    const named = new URL(this.#options.url);
    if (url.origin !== named.origin && url.origin !== `https://${named.host}`) return {};
    return projectHeaders(named, this.#options.headers);
  }

  #refusal(response: Response): FreshetError {
    const status = response.statusCode;
    const pause = retryAfterMs(response.headers, this.#context.clock.now());
    const passing = pause > 0 || status >= 500 || status === 408 || status === 429;
    return new FreshetError(passing ? 'failed' : 'invalid', `HTTP ${status} ${STATUS_CODES[status] ?? ''}`.trim(), {
      hint: status === 401 || status === 403 ? "Check the credentials in 'headers'." : undefined,
      cause: pause > 0 ? new RetryAfter(Math.min(pause, day)) : undefined,
    });
  }
}

async function replyOf(response: Response): Promise<Reply> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of response.body) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > largestReply) throw tooLarge();
  }
  let body: Buffer = Buffer.concat(chunks);
  // This covers both a compressed transfer and a .gz file.
  if (body[0] === 0x1f && body[1] === 0x8b) {
    body = await promisify(gunzip)(body, { maxOutputLength: largestReply }).catch((error: unknown) => {
      throw error instanceof RangeError ? tooLarge() : error;
    });
  }
  return { body, contentType: header(response, 'content-type') ?? '', conditions: conditionsOf(response) };
}

function conditionsOf(response: Response): Conditions {
  const etag = header(response, 'etag');
  if (etag) return { 'if-none-match': etag };
  // A date has whole seconds, so that of a reply made within its second would hide a second change.
  const modified = header(response, 'last-modified') ?? '';
  return Date.parse(modified) < Date.parse(header(response, 'date') ?? '') ? { 'if-modified-since': modified } : {};
}

function header(response: Response, name: string): string | undefined {
  return [response.headers[name]].flat()[0];
}

function tooLarge(): FreshetError {
  return new FreshetError('too_large', `the reply is larger than ${largestReply >> 20} MB`);
}

function reasonOf(error: unknown): string {
  const { code } = error as NodeJS.ErrnoException;
  if (code === 'ECONNREFUSED') return 'the server refuses connections (ECONNREFUSED)';
  if (code === 'ENOTFOUND' || code === 'EAI_AGAIN') return `the host's name is not known (${code})`;
  if (code && /^(UND_ERR_SOCKET|UND_ERR_RES_CONTENT|ECONNRESET|Z_BUF_ERROR)/.test(code)) return 'the reply was cut off';
  return `the request failed (${code ?? messageOf(error)})`;
}
