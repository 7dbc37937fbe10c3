import { type FSWatcher, watch } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { dashboardEnding, dashboardFolder } from '../dashboards/read.ts';
import type { Blueprint } from './blueprint.ts';

/** Editors save in several steps. */
const quietMs = 100;

/**
 * Calls `edited` after the files of a project have changed, and gives a function that ends the watch. `latest` is the
 * project as it was last read, with or without mistakes.
 */
export function watchProject(
  latest: () => Pick<Blueprint, 'project' | 'outlines'>,
  edited: () => Promise<unknown>,
  failed: (error: unknown) => void,
): () => void {
  const { directory } = latest().project;
  const dashboards = join(directory, dashboardFolder);
  let watchers: FSWatcher[] = [];
  let timer: NodeJS.Timeout | undefined;
  let ended = false;

  function matters(folder: string, name: string): boolean {
    const { project, outlines } = latest();
    const path = join(folder, name);
    const suites = project.inputs.map(({ schema }) => basename(schema.options.expectations ?? ''));
    // A mounted configuration volume changes by swapping a link named "..data".
    if (name.startsWith('..') || (folder === dashboards && dashboardEnding.test(name))) return true;
    if (folder === directory && (/\.sql$/i.test(name) || suites.includes(name))) return true;
    return [dashboards, ...outlines.paths].some((wanted) => wanted === path || wanted.startsWith(path + sep));
  }

  /** A folder may have appeared or been replaced, so each is watched anew. */
  function arm(): void {
    if (ended) return;
    const folders = new Set([directory, dashboards]);
    for (const path of latest().outlines.paths)
      for (let folder = dirname(path); !folders.has(folder); folder = dirname(folder)) {
        folders.add(folder);
        if (!folder.startsWith(directory + sep)) break;
      }
    const before = watchers;
    watchers = [...folders].flatMap((folder) => {
      try {
        return watch(folder, (_event, name) => (!name || matters(folder, name)) && soon()).on('error', failed);
      } catch (error) {
        if (!/^ENO(ENT|TDIR)$/.test((error as NodeJS.ErrnoException).code ?? '')) failed(error);
        return [];
      }
    });
    for (const watcher of before) watcher.close();
  }

  function soon(): void {
    clearTimeout(timer);
    timer = setTimeout(() => {
      // Before, for a file that is written into a new folder meanwhile. After, for the files that the edit names.
      arm();
      edited().then(arm, failed);
    }, quietMs);
  }

  arm();
  return () => {
    ended = true;
    clearTimeout(timer);
    for (const watcher of watchers) watcher.close();
  };
}
