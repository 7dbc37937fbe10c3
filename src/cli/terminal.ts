import { FreshetError, messageOf } from '../error.ts';
import type { Logger } from '../log.ts';

/** Characters that a terminal obeys or that reorder a line, but for tab and line breaks. */
const commands = /(?![\t\n]|\r\n)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Text that a terminal only shows. The escapes are JSON's, so JSON keeps its meaning. */
export function printable(text: string): string {
  return text.replace(commands, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Printable text that cannot pass for several lines or cells. */
export function oneLine(text: string): string {
  return printable(text.replace(/[\t\n\r]/g, (character) => JSON.stringify(character).slice(1, -1)));
}

/** A command's result, on standard output. */
export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

/** Anything else, on standard error. */
export function remark(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export function printError(error: unknown): void {
  const message = messageOf(error);
  // A project's mistakes come rendered, each with its own label.
  remark(/^(error|warning): /.test(message) ? message : `error: ${message}`);
  if (error instanceof FreshetError && error.hint) remark(`  hint: ${error.hint}`);
}

/**
 * Logs to standard error. A command that ends soon leaves out the time and the routine news, and keeps the word
 * "error" for what makes it fail.
 */
export function terminalLog(now?: () => number): Logger {
  const write = (label: string, message: string): void => {
    const time = now ? `${new Date(now()).toISOString()} ` : '';
    // On a terminal, the line may hold a progress bar.
    if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
    remark(`${time}${label}: ${message.replaceAll('\n', '\n  ')}`);
  };
  return {
    info: (message) => now && write('info', message),
    warn: (message) => write('warning', message),
    error: (message) => write(now ? 'error' : 'warning', message),
  };
}

/** Digits in groups of three, without the time that `Intl` takes to start. */
export function grouped(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
}
