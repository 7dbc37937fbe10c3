// What a request proves about its sender: a token, or the cookie that a browser got for one.
import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import type { Token } from './settings.ts';

export const sessionMs = 30 * 86_400_000;

/** The time that it takes tells nothing of a secret, not even its length or its role. */
function matching(tokens: Token[], offered: string, proofOf: (secret: string) => string): Token | undefined {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  const wanted = digest(offered);
  return tokens.filter(({ secret }) => timingSafeEqual(digest(proofOf(secret)), wanted))[0];
}

/** A browser can give a WebSocket no headers, so there it offers the token as a subprotocol. */
export function offeredToken(headers: IncomingHttpHeaders): string | undefined {
  const bearer = /^Bearer +(.*)$/i.exec(headers.authorization ?? '')?.[1];
  const encoded = /(?:^|,)\s*bearer\.([\w-]+)/.exec(headers['sec-websocket-protocol'] ?? '')?.[1];
  return bearer ?? (encoded && Buffer.from(encoded, 'base64url').toString());
}

export function tokenOf(tokens: Token[], offered: string): Token | undefined {
  return matching(tokens, offered, (secret) => secret);
}

const signature = (secret: string, expires: number): string =>
  createHmac('sha256', secret).update(`session until ${expires}`).digest('base64url');

/** It does not hold the token. It outlasts a restart, and ends when its token is replaced. */
export function sessionFor({ secret }: Token, now: number): string {
  const expires = Math.floor(now + sessionMs);
  return `${expires}.${signature(secret, expires)}`;
}

/** Browsers share cookies among the ports of a host, so each port has a name of its own. */
export function cookieName({ host = '' }: IncomingHttpHeaders): string {
  return ['freshet', /:(\d+)$/.exec(host)?.[1]].filter(Boolean).join('_');
}

export interface Session {
  token: Token;
  expires: number;
}

export function sessionIn(headers: IncomingHttpHeaders, tokens: Token[], now: number): Session | undefined {
  const cookies = (headers.cookie ?? '').matchAll(/(?:^|;)\s*(\w+)=(\d+)\.([\w-]+)/g);
  for (const [, name, time, signed = ''] of cookies) {
    const expires = Number(time);
    if (name !== cookieName(headers) || expires <= now) continue;
    const token = matching(tokens, signed, (secret) => signature(secret, expires));
    if (token) return { token, expires };
  }
  return undefined;
}
