import { z } from 'zod';
import { httpUrl } from '../http-options.ts';
import { pollOptions } from '../poll/connector.ts';
import type { SourceConnector } from '../source-connector.ts';

const options = pollOptions.extend({
  url: httpUrl.describe("The address of a system's gbfs.json, or of one feed."),
  feed: z
    .string()
    .min(1)
    .optional()
    .describe(
      "The feed to take from gbfs.json, such as 'station_status'. The default is the stream's or table's name.",
    ),
  language: z
    .string()
    .min(1)
    .optional()
    .describe("The language of the feed list and of names, such as 'fr'. The default is the first."),
});

export type GbfsOptions = z.output<typeof options>;

export const gbfs: SourceConnector<typeof options> = {
  options,
  mirrors: (_, kind) => kind === 'table',
  open: async (options, context) => (await import('./feed.ts')).pollGbfs(options, context),
};
