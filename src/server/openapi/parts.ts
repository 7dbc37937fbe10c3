// What the operations of every project share.
import type { Schema } from './values.ts';

export const text: Schema = { type: 'string' };
const count: Schema = { type: 'integer', minimum: 0 };

export const ref = (name: string): Schema => ({ $ref: `#/components/schemas/${name}` });
export const listOf = (items: Schema): Schema => ({ type: 'array', items });

export function objectOf(required: Record<string, Schema>, optional: Record<string, Schema> = {}): Schema {
  return { type: 'object', properties: { ...required, ...optional }, required: Object.keys(required) };
}

export const commonSchemas: Record<string, Schema> = {
  Column: objectOf({ name: text, type: { ...text, description: "DuckDB's name for the type." } }),
  Receipt: objectOf({
    accepted: count,
    rejected: count,
    errors: { ...listOf(objectOf({ reason: text, origin: text })), description: 'The first few rejects.' },
  }),
  Problem: objectOf(
    { title: text, status: { type: 'integer' }, detail: text },
    { hint: text, position: objectOf({ line: count, column: count, start: count, end: count }) },
  ),
};

const causes = {
  400: 'The request has a mistake.',
  401: 'The token is missing or wrong.',
  403: 'The token, the origin or the host is not allowed.',
  404: 'An edit has removed it.',
  410: 'The place of the page is no longer known. Start again from the first page.',
  413: 'The body or the result is too large.',
  415: 'The content type, the charset or the encoding cannot be read.',
  422: 'The idempotency key was used for another body.',
  426: 'The request is no WebSocket handshake.',
  429: 'The server is busy. Repeat the request after Retry-After seconds.',
  500: 'A view has failed, or the machine has.',
  503: 'The server is starting or stopping. Repeat the request after Retry-After seconds.',
};

type Status = keyof typeof causes;

export const problemResponses = Object.fromEntries(
  Object.entries(causes).map(([status, description]) => [
    `Problem${status}`,
    { description, content: { 'application/problem+json': { schema: ref('Problem') } } },
  ]),
);

/** These, and those that any request may get. */
export function problems(...statuses: Status[]): Record<string, object> {
  const all = [...statuses, 401, 403, 500, 503];
  return Object.fromEntries(all.map((status) => [status, { $ref: `#/components/responses/Problem${status}` }]));
}

export function content(schemas: Record<string, Schema>): Record<string, { schema: Schema }> {
  return Object.fromEntries(Object.entries(schemas).map(([type, schema]) => [type, { schema }]));
}

export function answer(description: string, schema: Schema, type = 'application/json'): object {
  return { description, content: content({ [type]: schema }) };
}

export const contentEncoding = {
  name: 'Content-Encoding',
  in: 'header',
  schema: { ...text, enum: ['identity', 'gzip'] },
};
