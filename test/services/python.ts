import { execFile } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';

const run = promisify(execFile);
const root = resolve(import.meta.dirname, '../..');
// Named by its version, because only some version managers make `python3` follow this file.
const interpreter = `python${readFileSync(join(root, '.python-version'), 'utf8').trim()}`;

/** Time enough for `pythonWith` to download a large package. */
export const installMs = 900_000;

/** The interpreter of a virtual environment in `.cache/NAME`, which gets these pinned packages on first use. */
export async function pythonWith(name, packages) {
  const environment = join(root, '.cache', name);
  const python = join(environment, 'bin/python');
  const installed = join(environment, 'installed.txt');
  const wanted = [interpreter, ...packages].join('\n');
  if (existsSync(installed) && readFileSync(installed, 'utf8') === wanted) return python;
  await run(interpreter, ['-m', 'venv', '--clear', environment], { cwd: root });
  await run(python, ['-m', 'pip', 'install', '--quiet', ...packages]);
  writeFileSync(installed, wanted);
  return python;
}
