import type { Logger } from '../log.ts';
import { remark, terminalLog } from './terminal.ts';

export interface LogOption {
  logFormat?: 'text' | 'json';
}

/** The log of a command that keeps running: text on a terminal, and else one JSON object a line. */
export function serviceLog(now: () => number, { logFormat }: LogOption): Logger {
  if (logFormat ? logFormat === 'text' : process.stderr.isTTY) return terminalLog(now);
  const at =
    (level: string) =>
    (message: string): void =>
      remark(JSON.stringify({ time: new Date(now()).toISOString(), level, message }));
  return { info: at('info'), warn: at('warn'), error: at('error') };
}
