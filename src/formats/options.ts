import { z } from 'zod';

/** The WITH options of any stream or table that say how its input is read. */
export const formatOptions = z.object({
  format: z.enum(['json', 'csv', 'parquet', 'access_log', 'logfmt', 'text']).optional(),
});

export type FormatOptions = z.infer<typeof formatOptions>;
export type Format = NonNullable<FormatOptions['format']>;
