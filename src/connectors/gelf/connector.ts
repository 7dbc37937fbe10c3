import { z } from 'zod';
import type { SourceConnector } from '../source-connector.ts';

const options = z.strictObject({
  port: z.coerce.number().int().min(1).max(65_535).default(12_201).describe('The port. The default is 12201.'),
  protocol: z.enum(['udp', 'tcp']).default('udp').describe('The transport. The default is udp.'),
  host: z.string().min(1).default('127.0.0.1').describe('The address to listen on. The default is loopback.'),
});

export type GelfOptions = z.output<typeof options>;

export const gelf: SourceConnector<typeof options> = {
  options,
  open: async (options, context) => (await import('./listen.ts')).listenForGelf(options, context),
};
