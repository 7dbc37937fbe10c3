import { z } from 'zod';
import { checkColumnNames, columnsNamed } from '../../delivery/columns.ts';
import { delay } from '../../duration.ts';
import { parseType } from '../../sql/types.ts';
import type { BulkConnector } from '../sink.ts';
import { type LakeOptions, LakeSink } from './sink.ts';

export const lake: BulkConnector<LakeOptions> = {
  kind: 'bulk',
  options: z.strictObject({
    path: z
      .string()
      .min(1)
      .refine((path) => !/^[a-z][a-z0-9+]+:\/\//i.test(path), 'must be a folder on this machine, not a URL')
      .describe('The folder of Parquet files, relative to the project.'),
    partition_by: z
      .string()
      .transform((text) => text.split(',').map((name) => name.trim()))
      .default([])
      .describe("Columns whose values name the folders, such as 'year, month'."),
    file_rows: z.coerce
      .number()
      .int()
      .positive()
      .default(1_000_000)
      .describe('The rows at which a file stops growing. The default is 1,000,000.'),
    every: delay.default(2000).describe("The least time between syncs. The default is '2s'."),
  }),
  async check(_connection, { partition_by }, { columns }) {
    const unfit = columnsNamed(columns, partition_by).filter(
      ({ type }) => parseType(type).kind !== 'scalar' || type === 'BLOB',
    );
    return [
      ...checkColumnNames('partition_by', partition_by, columns),
      ...unfit.map(({ name, type }) => ({
        message: `partition_by names "${name}", and a ${type} cannot name a folder`,
        hint: 'Select a text, a number or a date in the view, and partition by that.',
      })),
    ];
  },
  open: async (options, host) => new LakeSink(options, host),
};
