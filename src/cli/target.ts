import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { systemClock } from '../clock.ts';
import type { Target } from '../control/owner.ts';
import { FreshetError } from '../error.ts';
import { manifestName } from '../storage/manifest.ts';
import { terminalLog } from './terminal.ts';

export interface DataOption {
  data?: string;
}

export interface MemoryOption {
  memoryLimit?: string;
}

export interface ProjectOptions extends DataOption {
  project: string;
}

export function targetOf(directory: string, { data, memoryLimit }: DataOption & MemoryOption): Target {
  return { directory, data, memoryLimit, clock: systemClock, log: terminalLog() };
}

/** For a command that works on stored rows. With a slip in `--data`, it would succeed on none. */
export function storedTargetOf(directory: string, options: DataOption): Target {
  const absence = absenceOf(options);
  if (absence) throw new FreshetError('not_found', absence, { hint: 'Check the path after --data.' });
  return targetOf(directory, options);
}

export function absenceOf({ data }: DataOption): string | undefined {
  return data === undefined || existsSync(join(data, manifestName)) ? undefined : `"${data}" holds no data`;
}
