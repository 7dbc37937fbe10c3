import type { Receipt } from './messages.ts';
import type { Transport } from './transport.ts';

export interface PushOptions {
  /** A new one by default. Give your own to make it safe to repeat the push after your program restarts. */
  idempotencyKey?: string;
  signal?: AbortSignal;
}

/** Not `randomUUID`, which browsers keep from pages on plain HTTP. */
export function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}

export function pushLines(
  transport: Transport,
  name: string,
  body: string,
  { idempotencyKey = newKey(), signal }: PushOptions,
): Promise<Receipt> {
  const headers = {
    'content-type': 'application/x-ndjson; charset=utf-8',
    // A header holds only ASCII.
    'idempotency-key': idempotencyKey.replace(/[^!-$&-~]/gu, encodeURIComponent),
  };
  // A full disk may have room again.
  return transport.call(`streams/${encodeURIComponent(name)}`, { body, headers, signal, passing: [500] });
}
