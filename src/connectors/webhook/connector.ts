import { z } from 'zod';
import { causeOf } from '../../delivery/cause.ts';
import { identifier } from '../../sql/quote.ts';
import { httpHeaders, httpUrl } from '../http-options.ts';
import type { RowConnector } from '../sink.ts';
import { renderBody } from './body.ts';
import { type WebhookOptions, WebhookTarget } from './target.ts';

export const webhook: RowConnector<WebhookOptions> = {
  kind: 'rows',
  emit: 'closed',
  start: 'now',
  options: z.strictObject({
    url: httpUrl.describe('Where to POST. A user and password in it become basic authentication.'),
    headers: httpHeaders.default({}).describe("Request headers, as 'Name: value' lines or a JSON object."),
    body: z
      .string()
      .min(1)
      .optional()
      .describe('A SQL expression over a row. Each row is then one request with this body.'),
  }),
  async check(connection, { body }, { columns }) {
    if (body === undefined) return [];
    const rows = `SELECT ${columns.map(({ name, type }) => `NULL::${type} AS ${identifier(name)}`).join(', ')}`;
    try {
      await renderBody(connection, rows, body);
      return [];
    } catch (error) {
      const hint = "It is one SQL expression over the row, such as body = '{text: ''Seen: '' || name}'.";
      return [{ message: `body is not valid: ${causeOf(error)}`, hint }];
    }
  },
  connect: (options, name) => new WebhookTarget(options, name),
};
