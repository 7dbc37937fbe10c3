import type { OpenOptions } from '../api.ts';
import { FreshetError } from '../error.ts';

/** With less, DuckDB cannot read a batch. */
const leastBytes = 64e6;

export function memoryLimitOf({ memoryLimit, env = process.env }: OpenOptions): string {
  const limit = memoryLimit ?? (env.FRESHET_MEMORY_LIMIT || '1GB');
  const [, amount, prefix = '', binary] = /^(\d{1,12}(?:\.\d+)?) ?([kmgt])(?:(i)?b)?$/i.exec(limit) ?? [];
  const bytes = Number(amount) * (binary ? 1024 : 1000) ** ('kmgt'.indexOf(prefix.toLowerCase()) + 1);
  if (bytes >= leastBytes && bytes < 1e15) return `${Math.round(bytes)}B`;
  throw new FreshetError('usage', `the memory limit "${limit}" is not a size of 64MB or more`, {
    hint: 'Give --memory-limit or FRESHET_MEMORY_LIMIT a size such as 512MB or 4GB.',
  });
}
