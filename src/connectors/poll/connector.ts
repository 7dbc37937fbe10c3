import { z } from 'zod';
import { delay } from '../../duration.ts';
import { httpHeaders, httpUrl } from '../http-options.ts';
import type { SourceConnector } from '../source-connector.ts';

export const pollOptions = z.strictObject({
  url: httpUrl.describe('The address to GET. A user and password in it become basic authentication.'),
  every: delay.default(60_000).describe("The time between requests. The default is '60s'."),
  timeout: delay.default(30_000).describe("How long one request may take, its body included. The default is '30s'."),
  headers: httpHeaders
    .optional()
    .describe("Headers for each request, as lines or a JSON object, such as 'Authorization: Bearer ${TOKEN}'."),
});

export type PollOptions = z.output<typeof pollOptions>;

export const poll: SourceConnector<typeof pollOptions> = {
  options: pollOptions,
  mirrors: (_, kind) => kind === 'table',
  open: async (options, context) => (await import('./url.ts')).pollUrl(options, context),
};
