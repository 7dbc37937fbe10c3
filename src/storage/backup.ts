// Copies a snapshot out of its data directory. The command does this itself, so the server needs no right to the target.
import { constants, existsSync } from 'node:fs';
import { copyFile, mkdir, readdir, readFile, realpath, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join, sep } from 'node:path';
import type { DataSnapshot } from '../api.ts';
import { FreshetError, messageOf } from '../error.ts';
import { replaceFile, syncPath } from './durable.ts';
import { manifestName, unfinishedManifest } from './manifest.ts';

export interface Backup {
  /** Both are absolute. */
  data: string;
  target: string;
  takeSnapshot(): Promise<DataSnapshot>;
  signal: AbortSignal;
}

/** The target ends up as a whole data directory, or without anything of it. A crash leaves one that refuses to open. */
export async function backUp({
  data,
  target,
  takeSnapshot,
  signal,
}: Backup): Promise<{ files: number; bytes: number }> {
  if (!existsSync(join(data, manifestName))) {
    throw new FreshetError('not_found', `"${data}" holds no data to back up`, {
      hint: 'Name the project with --project, or its data directory with --data.',
    });
  }
  const created = await claim(target, data);
  const written = new Set<string>();
  let source: string | undefined;
  try {
    const { path, files } = await takeSnapshot();
    source = join(data, path);
    const folders = new Set([dirname(target)]);
    let bytes = 0;
    for (const file of files) {
      if (signal.aborted) throw new Error('it was interrupted');
      const copy = join(target, file);
      written.add(file.split(sep)[0] as string);
      for (let folder = dirname(copy); !folders.has(folder); folder = dirname(folder)) folders.add(folder);
      await mkdir(dirname(copy), { recursive: true, mode: 0o700 });
      await copyFile(join(source, file), copy, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
      await syncPath(copy);
      bytes += (await stat(copy)).size;
    }
    if (!created) folders.delete(dirname(target));
    for (const folder of folders) await syncPath(folder);
    const manifest = await readFile(join(source, manifestName));
    await replaceFile(join(target, manifestName), manifest);
    return { files: files.length + 1, bytes: bytes + manifest.length };
  } catch (error) {
    const leftovers = [...written, `${manifestName}.tmp`, manifestName].map((name) => join(target, name));
    for (const path of created ? [...leftovers, target] : leftovers) await rm(path, { recursive: true, force: true });
    if (error instanceof FreshetError) throw error;
    const { code, path = '' } = error as NodeJS.ErrnoException;
    const erased = code === 'ENOENT' && source && path.startsWith(source);
    const reason = erased ? 'its snapshot was removed meanwhile, as freshet delete does' : messageOf(error);
    throw new FreshetError('failed', `no backup was made: ${reason}`, { cause: error });
  } finally {
    if (source) await rm(source, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Takes a new or empty folder, and says whether it is new. Of two backups to one target, one gets it. */
async function claim(target: string, data: string): Promise<boolean> {
  const hint = 'Name a new or empty folder.';
  if (`${await resolved(target)}${sep}`.startsWith(`${await realpath(data)}${sep}`)) {
    throw new FreshetError('invalid', `"${target}" is within the data directory`, {
      hint: 'Name a folder outside it.',
    });
  }
  const taken = new FreshetError('conflict', `"${target}" is taken, and a backup replaces nothing`, { hint });
  try {
    const created = await mkdir(target, { recursive: true, mode: 0o700 });
    if ((await readdir(target)).length > 0) throw taken;
    await writeFile(join(target, manifestName), unfinishedManifest, { flag: 'wx', mode: 0o600 });
    return created !== undefined;
  } catch (error) {
    if (error === taken || (error as NodeJS.ErrnoException).code === 'EEXIST') throw taken;
    throw new FreshetError('failed', `cannot write to "${target}": ${messageOf(error)}`, { cause: error });
  }
}

/** Without symbolic links, for a path whose end may not exist yet. */
function resolved(path: string): Promise<string> {
  return realpath(path).catch(async () => join(await resolved(dirname(path)), basename(path)));
}
