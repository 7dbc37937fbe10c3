import { z } from 'zod';

const url = z.url({ protocol: /^https?$/ });

export const httpUrl = z
  .string()
  .trim()
  .refine(
    (text) => text === 'off' || url.safeParse(text).success,
    'expected a URL that starts with http:// or https://',
  );

const message = `expected 'Name: value', one header a line, or a JSON object such as '{"Accept": "text/csv"}'`;

function parseHeaders(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  if (!value.trimStart().startsWith('{')) {
    const lines = value.split('\n').filter((line) => line.trim() !== '');
    return Object.fromEntries(lines.map((line) => line.split(/:(.*)/s, 2).map((part) => part.trim())));
  }
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

/** Request headers. The messages never quote a value, since it may be a secret. */
export const httpHeaders = z.preprocess(
  parseHeaders,
  z.record(
    z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/),
    z.string({ error: message }).regex(/^[\t -~]*$/, "a header's value must be one line of ASCII text"),
    { error: message },
  ),
);
