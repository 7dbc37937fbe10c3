// Each kind of view reaches both sinks through the real engine, whatever axis it has.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { noon, openProject } from './project.ts';
import { startReceiver } from './receiver.ts';
import { lakeFiles } from './table-feed.ts';

const inputs = `
  CREATE STREAM a (k INTEGER, n INTEGER, ts TIMESTAMPTZ, WATERMARK FOR ts AS ts - INTERVAL 1 SECOND);
  CREATE STREAM b (k INTEGER, n INTEGER, ts TIMESTAMPTZ, WATERMARK FOR ts AS ts - INTERVAL 1 SECOND);
  CREATE TABLE t (k INTEGER PRIMARY KEY, n INTEGER);`;
const sinks = `
  CREATE SINK files FROM v WITH (connector = 'lake', path = 'out', file_rows = 4);
  CREATE SINK hook FROM v WITH (connector = 'webhook', url = '\${HOOK}', emit = 'changes');`;
const sorted = (rows) => rows.map(({ k, n }) => `${k} ${n}`).sort();

async function setUp(view) {
  const receiver = await startReceiver();
  const project = await openProject(`${inputs} CREATE VIEW v ${view}; ${sinks}`, { HOOK: receiver.url });
  await project.freshet.start();
  const held = new Map();
  return {
    project,
    async expectSinksToHold(rows) {
      const { key } = project.relation('v');
      const keyOf = (row) => JSON.stringify(key.map((name) => row[name]));
      for (const { upsert, remove } of receiver.accepted.splice(0).map((body) => JSON.parse(body))) {
        for (const row of remove) held.delete(keyOf(row));
        for (const row of upsert) held.set(keyOf(row), row);
      }
      expect(sorted(await project.lake('out', 'k, n')), 'the lake').toEqual(sorted(rows));
      expect(sorted([...held.values()]), 'the webhook').toEqual(sorted(rows));
    },
  };
}

test.each([
  ['a table', 'FROM t'],
  ['a join with a table', 'SELECT k, a.n + t.n AS n FROM a JOIN t USING (k)'],
  ['a full join of streams', 'SELECT k, coalesce(a.n, 0) - coalesce(b.n, 0) AS n FROM a FULL JOIN b USING (k)'],
  ['a union', 'SELECT k, n FROM a UNION ALL SELECT k, -n FROM b'],
  ['the latest rows', 'SELECT DISTINCT ON (k) k, n FROM a ORDER BY k, ts DESC'],
  ['sessions', 'SELECT k, sum(n)::INTEGER AS n FROM SESSION(a, ts, INTERVAL 25 SECOND, k) GROUP BY k, window_start'],
])('%s', async (_, select) => {
  const { project, expectSinksToHold } = await setUp(`AS ${select}`);
  for (let step = 0; step < 4; step++) {
    const rows = (stride) =>
      Array.from({ length: 5 }, (_, index) => ({
        k: (step * 3 + index * stride) % 9,
        n: step * 10 + index,
        ts: new Date(noon - ((step * 37 + index * 11) % 90) * 1000),
      }));
    await project.freshet.push('a', rows(1));
    await project.freshet.push('b', rows(2));
    await project.freshet.push('t', rows(4));
    if (step === 2) await project.restart();
    await project.freshet.settle();
    await expectSinksToHold((await project.freshet.read('v')).rows);
  }
});

test('joined rows that appear long after their events are cut into files of the size asked for', async () => {
  const { project, expectSinksToHold } = await setUp('AS SELECT k, a.n FROM a JOIN t USING (k)');
  const rows = Array.from({ length: 21 }, (_, n) => ({ k: n < 20 ? 1 : 2, n, ts: new Date(noon) }));
  await project.freshet.push('a', rows);
  for (const k of [2, 1]) {
    await project.freshet.push('t', [{ k }]);
    await project.freshet.settle();
  }
  await expectSinksToHold(rows);
  expect(lakeFiles(join(project.folder, 'out'))).toHaveLength(6);
});

test.each([
  ['a join with a table', 'SELECT k, a.n, ts FROM a JOIN t USING (k)', ['a']],
  ['a union', 'SELECT k, n, ts FROM a UNION ALL SELECT k, n, ts FROM b', ['a', 'b']],
])('under a retention, sinks keep every row of %s', async (_, select, streams) => {
  const { project, expectSinksToHold } = await setUp(`WITH (retention = '1 minute') AS ${select}`);
  await project.freshet.push('t', [{ k: 1 }]);
  const all = [];
  for (let step = 0; step < 4; step++) {
    for (const stream of streams) {
      all.push({ k: 1, n: all.length, ts: new Date(project.clock.now()) });
      await project.freshet.push(stream, all.slice(-1));
    }
    await project.freshet.settle();
    await expectSinksToHold(all);
    project.clock.advance(3_600_000);
    await project.freshet.settle();
  }
  expect((await project.freshet.read('v')).rows).toEqual([]);
  await expectSinksToHold(all);
});
