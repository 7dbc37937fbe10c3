import { execFile } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';

const run = promisify(execFile);

/** Time enough for `pythonWith` to download a large package. */
export const installMs = 900_000;

/** The interpreter of a virtual environment in `.cache/NAME`, which gets these pinned packages on first use. */
export async function pythonWith(name, packages) {
  const environment = resolve(import.meta.dirname, '../../.cache', name);
  const python = join(environment, 'bin/python');
  const installed = join(environment, 'installed.txt');
  const wanted = packages.join('\n');
  if (existsSync(installed) && readFileSync(installed, 'utf8') === wanted) return python;
  await run('python3', ['-m', 'venv', '--clear', environment]);
  await run(python, ['-m', 'pip', 'install', '--quiet', ...packages]);
  writeFileSync(installed, wanted);
  return python;
}
