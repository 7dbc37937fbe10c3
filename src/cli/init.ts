import { join } from 'node:path';
import { FreshetError } from '../error.ts';
import { type FormatOptions, formatOptions } from '../formats/options.ts';
import { newProject } from '../init/init.ts';
import { writeProject } from '../init/project.ts';
import { suggest } from '../project/suggest.ts';
import { examplesFolder } from './built.ts';
import { oneLine, print, terminalLog } from './terminal.ts';

const readingOptions = formatOptions.omit({ on_violation: true, batch_rows: true, expectations: true });

export async function init(source: string, directory: string, flags: { with?: Record<string, string> }): Promise<void> {
  const warn = (message: string): void => terminalLog().warn(oneLine(message));
  const request = { source, directory, options: optionsOf(flags.with ?? {}), examples: examplesFolder, warn };
  const project = await newProject(request).catch((error: unknown) => Promise.reject(withFlag(error)));
  await writeProject(directory, project);
  for (const path of project.files.keys()) print(oneLine(`Wrote ${join(directory, path)}`));
  for (const note of project.notes) print(oneLine(note));
  print(`Next: freshet run${directory === '.' ? '' : ` ${shellWord(directory)}`}`);
}

function optionsOf(given: Record<string, string>): FormatOptions {
  const known = Object.keys(readingOptions.shape);
  const unknown = Object.keys(given).find((name) => !known.includes(name));
  if (unknown) throw new FreshetError('usage', `there is no option "${unknown}"`, { hint: suggest(unknown, known) });
  const { data, error } = readingOptions.safeParse(given);
  if (data) return data;
  throw new FreshetError('usage', error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; '));
}

/** A hint names an option as a pipeline would have it, and there is none yet. */
function withFlag(error: unknown): unknown {
  const [, name, value] = (error instanceof FreshetError && /(\w+) = '([^']*)'/.exec(error.hint ?? '')) || [];
  if (!(error instanceof FreshetError) || !name) return error;
  return new FreshetError(error.fault, error.message, { hint: `${error.hint} Here that is: --with ${name}=${value}` });
}

function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
