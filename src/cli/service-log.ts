import { FreshetError, messageOf } from '../error.ts';
import type { Logger } from '../log.ts';
import { printError, remark, terminalLog } from './terminal.ts';

export interface LogOption {
  logFormat?: 'text' | 'json';
}

/** The log of a command that keeps running: text on a terminal, and else one JSON object a line. */
export function serviceLog(now: () => number, option: LogOption): Logger {
  if (isText(option)) return terminalLog(now);
  const at =
    (level: string) =>
    (message: string): void =>
      remark(JSON.stringify({ time: new Date(now()).toISOString(), level, message }));
  return { info: at('info'), warn: at('warn'), error: at('error') };
}

/** What ends such a command is the last entry of its log. */
export function logFailure(error: unknown, option: LogOption): void {
  const hint = error instanceof FreshetError && error.hint ? `\n  hint: ${error.hint}` : '';
  if (isText(option)) printError(error);
  else serviceLog(Date.now, option).error(messageOf(error) + hint);
}

function isText({ logFormat }: LogOption): boolean {
  return logFormat ? logFormat === 'text' : process.stderr.isTTY;
}
