import { withOwner } from '../control/owner.ts';
import { type ProjectOptions, storedTargetOf } from './target.ts';
import { counted, print } from './terminal.ts';

export async function erase(name: string, options: ProjectOptions & { where: string }): Promise<void> {
  const { rows, rejects, unrepaired } = await withOwner(storedTargetOf(options.project, options), (owner) =>
    owner.delete(name, options.where),
  );
  print(`Erased ${counted(rows, 'row')} and ${counted(rejects, 'reject')} from ${name}`);
  for (const remnant of unrepaired) print(`Not repaired: ${remnant}`);
}
