import { systemClock } from '../clock.ts';
import type { Target } from '../control/owner.ts';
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
