import { backoffMs } from './backoff.ts';
import { RequestError } from './error.ts';
import type { Problem } from './messages.ts';

export interface TransportOptions {
  token?: string;
  /** A request that may succeed later is tried again for this long after it first fails: 60,000 by default, and 0 for no retries. */
  retryForMs?: number;
  /** How long one attempt may take: 120,000 by default. */
  timeoutMs?: number;
  /** Called before each wait for another attempt. */
  onRetry?(error: RequestError, waitMs: number): void;
  /** Compresses the rows that are sent, which pays on a slow network. */
  gzip?: boolean;
  fetch?: typeof fetch;
}

export interface Call {
  body?: string;
  headers?: Record<string, string>;
  signal?: AbortSignal;
  /** Statuses to try again after, besides the usual ones. */
  passing?: number[];
  retryForMs?: number;
}

const passingStatuses = [408, 429, 502, 503, 504];

type Attempt<Answer> = { answer: Answer } | { error: RequestError; passing: boolean; retryAfterMs: number };

/** Requests to one project. Each must be harmless to repeat. */
export class Transport {
  readonly api: URL;
  readonly #options: TransportOptions;

  constructor(url: string | URL, options: TransportOptions) {
    const base = new URL(url, (globalThis as { location?: { href: string } }).location?.href);
    if (!/^https?:$/.test(base.protocol)) throw new TypeError('the URL must start with http:// or https://');
    if (base.username || base.password) throw new TypeError('the URL must hold no credentials; use the option "token"');
    // The error of `fetch` would quote it.
    if (/[^ -~]/.test(options.token ?? '')) throw new TypeError('the token must be printable ASCII');
    this.api = new URL(`${base.pathname.replace(/\/*$/, '').replace(/^\/+/, '/')}/api/v1/`, base.origin);
    this.#options = options;
  }

  async call<Answer>(path: string, call: Call = {}): Promise<Answer> {
    const { token, gzip, onRetry } = this.#options;
    const { signal, retryForMs = this.#options.retryForMs ?? 60_000 } = call;
    const headers = new Headers(call.headers);
    if (token) headers.set('authorization', `Bearer ${token}`);
    const compressed = gzip && call.body !== undefined ? await compress(call.body) : undefined;
    if (compressed) headers.set('content-encoding', 'gzip');
    const request = { method: call.body === undefined ? 'GET' : 'POST', headers, body: compressed ?? call.body };
    let deadline: number | undefined;
    for (let failures = 1; ; failures++) {
      const attempt = await this.#attempt<Answer>(new URL(path, this.api), request, call);
      if ('answer' in attempt) return attempt.answer;
      // Counted from the start, it would be over before the first attempt timed out.
      deadline ??= performance.now() + retryForMs;
      const waitMs = attempt.retryAfterMs + backoffMs(failures);
      if (!attempt.passing || performance.now() + waitMs > deadline) throw attempt.error;
      onRetry?.(attempt.error, waitMs);
      await sleep(waitMs, signal);
    }
  }

  async #attempt<Answer>(url: URL, request: RequestInit, { signal, passing = [] }: Call): Promise<Attempt<Answer>> {
    const { fetch = globalThis.fetch, timeoutMs = 120_000 } = this.#options;
    signal?.throwIfAborted();
    const stop = new AbortController();
    const abort = (): void => stop.abort(new Error(`it took over ${timeoutMs} ms`));
    const timer = setTimeout(abort, timeoutMs);
    signal?.addEventListener('abort', abort);
    try {
      // A redirect would turn a POST into a GET, and its rows would be lost.
      const response = await fetch(url, { ...request, redirect: 'manual', signal: stop.signal });
      const body = jsonOrNothing(await response.text());
      const { ok, status, headers } = response;
      if (ok && body) return { answer: body as Answer };
      const foreign = `${url.origin}${url.pathname} answered ${status || 'with a redirect'}, and not as Freshet does`;
      const error = new RequestError({ detail: foreign, ...(body as Partial<Problem>), status });
      const retryAfterMs = delayOf(headers.get('retry-after') ?? '');
      return { error, passing: [...passingStatuses, ...passing].includes(status), retryAfterMs };
    } catch (cause) {
      signal?.throwIfAborted();
      const { message, cause: inner } = cause as Error & { cause?: Error & { code?: string } };
      const detail = `no answer from ${url.origin}: ${inner?.message || inner?.code || message}`;
      return { error: new RequestError({ detail }, cause), passing: true, retryAfterMs: 0 };
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    }
  }
}

function jsonOrNothing(text: string): object | undefined {
  try {
    const value = JSON.parse(text);
    return typeof value === 'object' ? value : undefined;
  } catch {
    return undefined;
  }
}

/** `Retry-After` holds seconds or a date. */
function delayOf(header: string): number {
  return /^\d+$/.test(header) ? Number(header) * 1000 : Math.max(0, Date.parse(header) - Date.now() || 0);
}

function compress(text: string): Promise<ArrayBuffer> {
  return new Response(new Response(text).body?.pipeThrough(new CompressionStream('gzip'))).arrayBuffer();
}

function sleep(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', wake);
      resolve();
    };
    const timer = setTimeout(wake, signal?.aborted ? 0 : ms);
    signal?.addEventListener('abort', wake);
  });
}
