// The paths and origins that users give to a server, in the spelling that a browser sends.
import { FreshetError } from '../error.ts';

/** With a slash at each end. */
export function basePathOf(text: string): string {
  if (text === '/') return text;
  const path = `/${text}/`.replace(/^\/\/|\/\/$/g, '/');
  // A browser would rewrite anything else before it is sent.
  if (/^(\/(?!\.\.?\/)[\w.~-]+)*\/$/.test(path)) return path;
  throw new FreshetError('usage', `"${text}" cannot be a base path`, {
    hint: 'Write a path such as /shop/, of letters, digits and - _ . ~ between slashes.',
  });
}

export function originOf(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:\/\/[^*]+$/.test(url.origin) && url.href === `${url.origin}/`) return url.origin;
  throw new FreshetError('usage', `"${text}" is not an origin`, {
    hint: 'Write a scheme and a host, such as https://app.example.com, with no path or *.',
  });
}
