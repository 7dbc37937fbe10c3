import { withOwner } from '../control/owner.ts';
import { type DataOption, storedTargetOf } from './target.ts';
import { print } from './terminal.ts';

export async function rebuild(directory: string, options: DataOption): Promise<void> {
  await withOwner(storedTargetOf(directory, options), (owner) => owner.rebuild());
  print('Rebuilt the views from history');
}
