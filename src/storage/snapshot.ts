// A snapshot is a data directory within the data directory, made of hard links. No file that it links ever changes,
// so it takes a moment to make, and stays whole while its owner goes on, or restarts.
import { randomUUID } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readdirSync } from 'node:fs';
import { link, mkdir, readdir, rm, stat } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import type { DataSnapshot } from '../api.ts';
import { filesOf, writeManifest } from './manifest.ts';
import type { Store } from './store.ts';

const folder = 'snapshots';

/** One that is this old was left by a backup that was killed. */
const abandonedMs = 86_400_000;

/**
 * `settle` commits all that has been acknowledged. Nothing may rewrite history meanwhile. The sinks come first: one
 * that is behind the history sends some rows again, but one that is ahead of it would skip rows.
 */
export async function takeSnapshot(store: Store, settle: () => Promise<void>): Promise<DataSnapshot> {
  await removeSnapshots(store, 'abandoned');
  const path = join(folder, randomUUID());
  try {
    await mkdir(store.path(path), { recursive: true });
    const sinkFiles = linkSinks(store, path);
    await settle();
    return await store.leases.during(async () => {
      const { manifest } = store;
      for (const file of filesOf(manifest)) {
        await mkdir(dirname(store.path(path, file)), { recursive: true });
        await link(store.path(file), store.path(path, file));
      }
      await writeManifest(store.path(path), manifest);
      return { path, files: [...sinkFiles, ...filesOf(manifest)] };
    });
  } catch (error) {
    await rm(store.path(path), { recursive: true, force: true });
    throw error;
  }
}

export async function removeSnapshots(store: Store, which: 'all' | 'abandoned'): Promise<void> {
  for (const name of await readdir(store.path(folder)).catch(() => [])) {
    const path = store.path(folder, name);
    const { mtimeMs = 0 } = (await stat(path).catch(() => undefined)) ?? {};
    if (which === 'all' || Date.now() - mtimeMs > abandonedMs) await rm(path, { recursive: true, force: true });
  }
}

/**
 * Synchronous, so that no sink takes another step, and none has to be waited for. A sink writes a file before its
 * progress names it and removes it only afterwards, so whichever progress is linked has all of its files.
 */
function linkSinks(store: Store, snapshot: string): string[] {
  if (!existsSync(store.path('sinks'))) return [];
  return readdirSync(store.path('sinks'), { recursive: true, withFileTypes: true }).flatMap((entry) => {
    if (!entry.isFile() || /^tmp_|\.tmp$/.test(entry.name)) return [];
    const file = relative(store.directory, join(entry.parentPath, entry.name));
    mkdirSync(dirname(store.path(snapshot, file)), { recursive: true });
    try {
      linkSync(store.path(file), store.path(snapshot, file));
      return [file];
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return [];
      throw error;
    }
  });
}
