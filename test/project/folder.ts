import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { readProject } from '../../src/project/read.ts';

/** A folder that lasts as long as the test. A string is the contents of pipeline.sql. */
export function folder(files) {
  const directory = mkdtempSync(join(tmpdir(), 'freshet-project-'));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(typeof files === 'string' ? { 'pipeline.sql': files } : files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), text);
  }
  return directory;
}

export function read(files, env = {}) {
  return readProject(folder(files), env);
}
