import { lstat, mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { FreshetError, messageOf } from '../error.ts';

/** A project that is not written yet. */
export interface NewProject {
  /** By path, inside its folder. */
  files: Map<string, string>;
  /** What its owner should know first, a line each. */
  notes: string[];
}

const hint = 'Name a new folder after the source: freshet init SOURCE DIR';

/** Writes all the files or none, and never over another. */
export async function writeProject(directory: string, { files }: NewProject): Promise<void> {
  for (const name of files.keys()) {
    const path = join(directory, name);
    if (await lstat(path).catch(() => undefined))
      throw new FreshetError('conflict', `${path} exists already`, { hint });
  }
  const sql = (await readdir(directory).catch(() => [])).find((name) => /^[^.].*\.sql$/i.test(name));
  if (sql) throw new FreshetError('conflict', `${join(directory, sql)} would become part of the project`, { hint });
  const written: string[] = [];
  try {
    for (const [name, text] of files) {
      const path = join(directory, name);
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, text, { flag: 'wx' });
      written.push(path);
    }
  } catch (cause) {
    for (const path of written) await rm(path, { force: true });
    throw new FreshetError('failed', `Cannot write the project: ${messageOf(cause)}`, { cause });
  }
}
