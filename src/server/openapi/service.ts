// The operations that every project has.
import { answer, content, contentEncoding, listOf, objectOf, problems, ref, text } from './parts.ts';

const anyObject = { type: 'object', additionalProperties: true };

function operation(operationId: string, summary: string, responses: object): object {
  return { operationId, tags: ['service'], summary, responses: { ...problems(), ...responses } };
}

const get = (...parts: Parameters<typeof operation>): object => ({ get: operation(...parts) });

const standing = answer(
  'A stranger has no role.',
  objectOf({ signedIn: { type: 'boolean' } }, { role: { ...text, enum: ['admin', 'read', 'write'] } }),
);

export const servicePaths: Record<string, object> = {
  '/api/v1/sql': {
    post: {
      operationId: 'sql',
      tags: ['service'],
      summary: "Run one read-only SELECT over the project's relations",
      parameters: [contentEncoding],
      requestBody: {
        required: true,
        content: content({
          'application/json': {
            ...objectOf(
              { sql: text },
              { limit: { type: 'integer', minimum: 1, description: 'Cuts the result short.' } },
            ),
            additionalProperties: false,
            examples: [{ sql: 'SELECT 1 AS one' }],
          },
        }),
      },
      responses: {
        200: answer(
          'The result.',
          objectOf({ columns: listOf(ref('Column')), rows: listOf(anyObject) }, { truncated: { type: 'boolean' } }),
        ),
        ...problems(400, 404, 413, 415, 429),
      },
    },
  },
  '/api/v1/live': get('live', 'Carry many subscriptions on one WebSocket', {
    101: { description: 'Send `{"id": 1, "subscribe": "NAME"}`, and get `{"id": 1, "event": ..., "data": ...}`.' },
    ...problems(426),
  }),
  '/api/v1/project': get('project', 'Describe the relations and sinks', {
    200: answer(
      'Their columns, keys, counts and errors. `revision` grows with each edit.',
      objectOf({
        name: text,
        timeZone: text,
        revision: { type: 'integer' },
        relations: listOf(anyObject),
        sinks: listOf(anyObject),
      }),
    ),
  }),
  '/api/v1/dashboards': get('dashboards', 'Describe the dashboards', {
    200: answer('The dashboards, with their defaults filled in.', objectOf({ dashboards: listOf(anyObject) })),
  }),
  '/api/v1/session': {
    get: operation('session', "Tell the caller's role", { 200: standing }),
    post: operation('signIn', 'Trade a token for the cookie that the page uses', { 200: standing }),
    delete: operation('signOut', 'Remove that cookie', { 204: { description: 'It is removed.' } }),
  },
  '/api/v1/openapi.json': get('openapi', 'Describe this API', { 200: answer('This document.', anyObject) }),
  '/healthz': get('health', 'Tell whether the project is ready', { 200: answer('It is.', objectOf({ status: text })) }),
  '/metrics': get('metrics', "Give the pipeline's counters", { 200: answer('Prometheus text.', text, 'text/plain') }),
};
