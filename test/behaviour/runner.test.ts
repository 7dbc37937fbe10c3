import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { open } from '../../src/index.ts';
import { renderReport } from '../../src/testing/report.ts';
import { runTests } from '../../src/testing/run.ts';
import { folder } from '../project/folder.ts';

const sql = 'CREATE STREAM e (x INTEGER); CREATE VIEW v AS SELECT sum(x) AS x FROM e;';

test('a wrong expectation fails its test at its step, and the project is left as it was', async () => {
  const directory = folder({
    'pipeline.sql': sql,
    'tests/a.yaml': `tests:
  - { name: right, steps: [{ edit: { replace: sum, with: count } }, { expect: v, rows: [{ x: 0 }] }] }
  - { name: rows, steps: [{ push: e, rows: [{ x: 1 }] }, { expect: v, rows: [{ x: 2 }] }] }
  - { name: reject, steps: [{ push: e, rows: [{ x: oops }] }] }
  - { name: no error, steps: [{ expect: v, error: oops }] }
  - { name: changes, steps: [{ subscribe: v }, { push: e, rows: [{ x: 1 }] }, { changes: v }] }
  - { name: no such text, steps: [{ edit: { replace: avg, with: max }, error: SQL }] }
  - { name: broken, sql: CREATE VIEW, steps: [verify] }`,
  });
  const report = await runTests(directory, open);
  expect(report.ok).toBe(false);
  expect(report.results.map(({ failure }) => failure?.message)).toEqual([
    undefined,
    'the rows of "v" differ',
    'expected 0 rejected, but 0 were accepted and 1 rejected',
    'expected an error with "oops", but there was none',
    'the upserts of "v" differ',
    'expected an error with "SQL", but met another',
    'the project does not open',
  ]);
  expect(renderReport(report)).toMatch(/tests\/a\.yaml:3:58\n.*\n.*\n +x\n +- +2\n +\+ +1\n[\s\S]*1 passed, 6 failed$/);
  expect(readdirSync(directory).sort()).toEqual(['pipeline.sql', 'tests']);
  expect(readFileSync(join(directory, 'pipeline.sql'), 'utf8')).toBe(sql);
  expect(await runTests(directory, open, { filter: 'right' })).toMatchObject({
    ok: true,
    results: [{ name: 'right' }],
  });
});

test('no tests, or a file with mistakes, is never a pass', async () => {
  await expect(runTests(folder(sql), open)).rejects.toThrow(/no test/);
  const report = await runTests(folder({ 'pipeline.sql': sql, 'tests/a.yaml': 'steps: [nope]' }), open);
  expect(report).toMatchObject({ ok: false, results: [], mistakes: [{ message: 'unknown step "nope"' }] });
});
