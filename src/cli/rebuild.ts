import { withOwner } from '../control/owner.ts';
import { type DataOption, targetOf } from './target.ts';
import { print } from './terminal.ts';

export async function rebuild(directory: string, options: DataOption): Promise<void> {
  await withOwner(targetOf(directory, options), (owner) => owner.rebuild());
  print('Rebuilt the views from history');
}
