import type { Progress, ProjectInfo } from '../api.ts';
import { reside } from '../control/owner.ts';
import { FreshetError } from '../error.ts';
import { interruption, whenAborted } from './interruption.ts';
import { ProgressBar } from './progress.ts';
import { type DataOption, type MemoryOption, targetOf } from './target.ts';
import { counted, grouped, print, remark } from './terminal.ts';

export async function runOnce(directory: string, options: DataOption & MemoryOption): Promise<void> {
  const target = targetOf(directory, options);
  const interrupted = interruption(target.clock);
  const { freshet, close } = await reside(target);
  const bar = new ProgressBar(target.clock);
  let total: Progress | undefined;
  let failures: string[];
  try {
    total = await Promise.race([freshet.runOnce((progress) => bar.show(progress)), whenAborted(interrupted)]);
    failures = failuresOf(freshet.describe());
  } finally {
    bar.clear();
    await close();
  }
  if (!total) throw new FreshetError('failed', 'interrupted', { hint: 'Run it again to go on from here.' });

  const { rows, rejected } = total;
  const pace = `${bar.seconds().toFixed(2)} s (${grouped(rows / bar.seconds())} rows/s)`;
  print(`Read ${counted(rows, 'row')} in ${pace}, ${grouped(rejected)} rejected`);
  for (const failure of failures) remark(`error: ${failure}`);
  if (failures.length > 0) process.exitCode = 1;
}

function failuresOf({ relations, sinks }: ProjectInfo): string[] {
  return [
    ...relations.map(({ kind, name, error, source }) => ({ kind, name, error: error ?? source?.error })),
    ...sinks.map(({ name, error }) => ({ kind: 'sink', name, error })),
  ].flatMap(({ kind, name, error }) => {
    if (!error) return [];
    // A view's error begins with its name.
    return `the ${kind} ${kind === 'view' ? error : `"${name}" failed: ${error}`}`;
  });
}
