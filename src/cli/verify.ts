import type { Verdict } from '../api.ts';
import { withOwner } from '../control/owner.ts';
import { type DataOption, storedTargetOf } from './target.ts';
import { counted, grouped, print } from './terminal.ts';

export async function verify(directory: string, options: DataOption): Promise<void> {
  const verdicts = await withOwner(storedTargetOf(directory, options), (owner) => owner.verify());
  if (verdicts.length === 0) print('The project has no views');
  for (const verdict of verdicts) {
    const fault = faultOf(verdict);
    print(`${verdict.view}: ${fault ?? `ok, ${counted(verdict.rows, 'row')}`}`);
    if (fault) process.exitCode = 1;
  }
}

function faultOf({ view, missing, extra, error }: Verdict): string | undefined {
  if (error) return error.startsWith(`"${view}" `) ? error.slice(view.length + 3) : `failed: ${error}`;
  if (missing + extra > 0) return `differs: ${counted(missing, 'row')} missing, ${grouped(extra)} extra`;
  return undefined;
}
