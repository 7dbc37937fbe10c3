import { setTimeout as sleep } from 'node:timers/promises';
import type { ProjectInfo } from '../../src/api.ts';

/** A running project, through its HTTP API. */
export class Client {
  readonly #url: string;
  readonly #signal: AbortSignal;
  readonly #headers: Record<string, string>;

  /** `url` ends in a slash. */
  constructor(url: string, signal: AbortSignal, token?: string) {
    this.#url = url;
    this.#signal = signal;
    this.#headers = token ? { authorization: `Bearer ${token}` } : {};
  }

  /** Adds rows to a stream or table: objects, or text of the given type. Throws if one is rejected. */
  async post(name: string, rows: readonly object[] | string, type = 'application/x-ndjson'): Promise<void> {
    if (rows.length === 0) return;
    const body = typeof rows === 'string' ? rows : rows.map((row) => JSON.stringify(row)).join('\n');
    const { errors } = await this.#request<{ errors: { reason: string }[] }>(`streams/${name}`, {
      method: 'POST',
      headers: { ...this.#headers, 'content-type': type },
      body,
    });
    if (errors[0]) throw new Error(`${name} rejected a row: ${errors[0].reason}`);
  }

  /** The rows at a path such as `views/hits?order=-ts&limit=1`. */
  async rows<Row>(path: string): Promise<Row[]> {
    return (await this.#request<{ rows: Row[] }>(path)).rows;
  }

  /** Resolves once every source has read all that there is, or has an error to show. */
  async caughtUp(): Promise<void> {
    for (;;) {
      const { relations } = await this.#request<ProjectInfo>('project');
      // A file that is checked whole is read only once it has stopped growing.
      const sources = relations.flatMap(({ source }) => source ?? []);
      if (sources.every((source) => source.error || (source.caughtUp && source.bytesRead >= source.bytesTotal))) return;
      await sleep(100, undefined, { signal: this.#signal });
    }
  }

  async #request<Answer>(path: string, init?: RequestInit): Promise<Answer> {
    for (;;) {
      // fetch leaves a listener on its signal until garbage is collected, so each request gets a signal of its own.
      const response = await fetch(`${this.#url}api/v1/${path}`, {
        headers: this.#headers,
        ...init,
        signal: AbortSignal.any([this.#signal]),
      });
      const answer = (await response.json()) as Answer & { detail?: string };
      if (response.ok) return answer;
      if (response.status !== 429) throw new Error(`${path}: ${answer.detail}`);
      await sleep(1000 * Number(response.headers.get('retry-after') ?? 1), undefined, { signal: this.#signal });
    }
  }
}
