import { unescape as unescapeUrl } from 'node:querystring';

/** The headers that a project gives, in lower case, after the basic authentication that its URL may hold. */
export function projectHeaders(
  { username, password }: URL,
  headers: Record<string, string> = {},
): Record<string, string> {
  const credentials = Buffer.from(unescapeUrl(`${username}:${password}`)).toString('base64');
  return {
    ...(username || password ? { authorization: `Basic ${credentials}` } : {}),
    ...Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value])),
  };
}

/** The pause that a reply asks for, or 0. A date is compared with the server's own clock if the reply gives it. */
export function retryAfterMs(headers: Record<string, string | string[] | undefined>, now: number): number {
  const asked = String(headers['retry-after']);
  const pause = /^\d+$/.test(asked)
    ? Number(asked) * 1000
    : Date.parse(asked) - (Date.parse(String(headers.date)) || now);
  return Math.max(pause || 0, 0);
}
