import { describe, expect, test } from 'vitest';
import { open } from '../../src/index.ts';
import { readFiles } from '../../src/project/files.ts';
import { Mistakes } from '../../src/project/mistakes.ts';
import { renderDiagnostics } from '../../src/project/render.ts';
import { readTests } from '../../src/testing/read.ts';
import { renderFailure } from '../../src/testing/report.ts';
import { runTest } from '../../src/testing/run.ts';

const directory = import.meta.dirname;

for (const file of await readFiles(directory, /\.yaml$/)) {
  const mistakes = new Mistakes();
  const cases = readTests(file, mistakes);
  if (cases.length === 0) throw new Error(renderDiagnostics(mistakes.diagnostics));
  describe(file.file, () => {
    for (const each of cases) {
      test(each.name, async () => {
        expect(renderFailure(await runTest(each, directory, open, {}))).toBe('');
      });
    }
  });
}
