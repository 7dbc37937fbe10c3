import { watch } from 'node:fs';
import { basename } from 'node:path';
import type { Project } from '../project/model.ts';

/** Editors save in several steps. */
const quietMs = 100;

/** Calls `edited` after the files of a project have changed, and gives a function that ends the watch. */
export function watchProject(project: () => Project, edited: () => void, failed: (error: Error) => void): () => void {
  let timer: NodeJS.Timeout | undefined;
  const watcher = watch(project().directory, (_event, name) => {
    const suites = project().inputs.map(({ schema }) => basename(schema.options.expectations ?? ''));
    // A mounted configuration volume changes by swapping a link named "..data".
    if (name && !/\.sql$|^\.\./i.test(name) && !suites.includes(name)) return;
    clearTimeout(timer);
    timer = setTimeout(edited, quietMs);
  }).on('error', failed);
  return () => {
    clearTimeout(timer);
    watcher.close();
  };
}
