import { totalmem } from 'node:os';
import type { QueryLimits, QueryOptions } from '../../api.ts';
import { FreshetError } from '../../error.ts';

const MB = 2 ** 20;

export function limitsOf({ interactive, limits }: QueryOptions): QueryLimits {
  if (interactive) return { ms: 30_000, memoryBytes: 1024 * MB, rows: 100_000, bytes: 32 * MB, ...limits };
  const machine = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return { ms: 3_600_000, memoryBytes: Math.max(machine / 4, 1024 * MB), rows: 5_000_000, bytes: 200 * MB, ...limits };
}

const readLess = 'Read less: filter on the event time, or read a view that sums the rows up.';

export function outOfTime({ ms }: QueryLimits): FreshetError {
  return new FreshetError('invalid', `the query was stopped at its time limit of ${ms / 1000} s`, { hint: readLess });
}

export function outOfMemory({ memoryBytes }: QueryLimits): FreshetError {
  const message = `the query was stopped at its memory limit of ${Math.round(memoryBytes / MB)} MB`;
  return new FreshetError('invalid', message, { hint: readLess });
}

export function tooLarge({ rows, bytes }: QueryLimits): FreshetError {
  return new FreshetError('too_large', `the result has over ${rows} rows or ${+(bytes / MB).toFixed(1)} MB`, {
    hint: 'Add a LIMIT, select fewer columns, or write it to files with a lake sink.',
  });
}
