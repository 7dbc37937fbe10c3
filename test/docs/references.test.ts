import { expect, test } from 'vitest';
import { open } from '../../src/index.ts';
import { renderReport } from '../../src/testing/report.ts';
import { runTests } from '../../src/testing/run.ts';
import { VirtualClock } from '../../src/testing/virtual-clock.ts';
import { folder } from '../project/folder.ts';
import { codeOf, textOf } from './pages.ts';

test('every example in the SQL reference runs, and gives rows', async () => {
  const selects = codeOf('docs/sql.md', 'sql').filter((block) => block.startsWith('SELECT'));
  const statements = codeOf('docs/sql.md', 'sql').filter((block) => !selects.includes(block));
  const clock = new VirtualClock('2026-03-02T09:00:00Z');
  const freshet = await open(folder(statements.join('\n')), { clock, env: {} });
  try {
    const row = {
      ride_id: 1,
      rider: 'a',
      dock_id: 1,
      minutes: 9,
      per_minute: 2,
      lat: 1,
      lon: 1,
      ts: '2026-03-02T09:00:00Z',
    };
    const { relations } = freshet.describe();
    const declared = relations.filter(({ name }) => !name.startsWith('freshet.'));
    for (const { name } of declared.filter(({ kind }) => kind === 'stream' || kind === 'table')) {
      await freshet.push(name, [row, {}]);
    }
    clock.advance(600_000);
    await freshet.settle();

    expect(declared).toHaveLength(statements.join('').match(/^CREATE (STREAM|TABLE|VIEW|QUERY)/gm).length);
    for (const { name, parameters = [] } of declared) {
      const required = parameters.filter((parameter) => parameter.required).map((parameter) => [parameter.name, '1']);
      expect((await freshet.read(name, { parameters: Object.fromEntries(required) })).rows, name).not.toEqual([]);
    }
    for (const select of selects) expect((await freshet.query(select)).rows, select).not.toEqual([]);
    expect((await freshet.verify()).filter(({ missing, extra, error }) => missing || extra || error)).toEqual([]);

    const examples = [
      ...textOf('docs/sql.md')
        .split(/^## Functions$/m)[1]
        .split(/^## /m)[0]
        .matchAll(/^\| `(.+?)` \| `(.+?)` \|/gm),
    ];
    const { rows } = await freshet.query(`SELECT [${examples.map(([, call]) => `(${call})::VARCHAR`)}] AS results`);
    expect(examples).not.toEqual([]);
    expect(rows[0].results).toEqual(examples.map(([, , result]) => result));
  } finally {
    await freshet.close();
  }
});

test('every example in the guide to testing passes', async () => {
  const tests = Object.fromEntries(codeOf('docs/testing.md', 'yaml').map((block, at) => [`tests/${at}.yaml`, block]));
  const report = await runTests(
    folder({ 'pipeline.sql': codeOf('docs/testing.md', 'sql').join('\n'), ...tests }),
    open,
  );
  expect(renderReport(report)).toMatch(/ passed, 0 failed$/);
});

test('the translations from ksqlDB and Flink SQL do what their comments say', async () => {
  const steps = `
    now: 2026-03-02T12:00:00Z
    steps:
      - { push: plans, rows: [{ visitor: ada, plan: paid, ts: 2026-03-02 09:05 }] }
      - push: clicks
        columns: [visitor, page, ts]
        rows: [[ada, a, 2026-03-02 09:00], [ada, b, 2026-03-02 09:10], [ada, c, 2026-03-02 11:00]]
      - { expect: visits, rows: [{ clicks: 2 }, { clicks: 1 }] }
      - { expect: clicks_before_a_change, rows: [{ page: a }] }
      - { expect: clicks_with_plan, columns: [page, plan], rows: [[a, null], [b, paid], [c, paid]] }
      - { expect: whereabouts, parameters: { visitor: ada }, rows: [{ page: c }] }
      - { query: 'SELECT count(*) AS n, 5 / 2 AS a, 5 // 2 AS b FROM top_pages', rows: [{ n: 36, a: 2.5, b: 2 }] }
      - verify`;
  const project = folder({ 'pipeline.sql': codeOf('docs/migrating.md', 'sql').join('\n'), 'tests/a.yaml': steps });
  expect(renderReport(await runTests(project, open))).toMatch(/1 passed, 0 failed$/);
});
