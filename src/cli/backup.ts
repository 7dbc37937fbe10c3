import { resolve } from 'node:path';
import { dataDirectoryOf, withOwner } from '../control/owner.ts';
import { backUp } from '../storage/backup.ts';
import { interruption } from './interruption.ts';
import { type ProjectOptions, targetOf } from './target.ts';
import { counted, print } from './terminal.ts';

export async function backup(folder: string, options: ProjectOptions): Promise<void> {
  const project = targetOf(options.project, options);
  const target = resolve(folder);
  const { files, bytes } = await backUp({
    ...{ data: dataDirectoryOf(project), target, signal: interruption(project.clock) },
    takeSnapshot: () => withOwner(project, (owner) => owner.snapshot()),
  });
  print(`Copied ${counted(files, 'file')} (${counted(bytes, 'byte')}) to ${target}`);
}
