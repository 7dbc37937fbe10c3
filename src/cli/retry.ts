import { withOwner } from '../control/owner.ts';
import { printReceipt } from './receipt.ts';
import { type ProjectOptions, storedTargetOf } from './target.ts';

export async function retry(name: string, options: ProjectOptions): Promise<void> {
  printReceipt(name, await withOwner(storedTargetOf(options.project, options), (owner) => owner.retry(name)));
}
