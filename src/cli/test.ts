import { open } from '../engine/open.ts';
import { renderReport } from '../testing/report.ts';
import { runTests } from '../testing/run.ts';
import { print } from './terminal.ts';

export async function test(directory: string, { filter }: { filter?: string }): Promise<void> {
  const report = await runTests(directory, open, { filter });
  print(renderReport(report));
  if (!report.ok) process.exitCode = 1;
}
