import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { VirtualClock } from '../../src/testing/virtual-clock.ts';
import { project } from './project.ts';
import { at, follow, opened, sorted } from './selecting.ts';

test("a parameter's DEFAULT follows the project's clock, and a query may sample", async () => {
  const clock = new VirtualClock(at(0));
  const { freshet } = await project(
    `CREATE STREAM e (ts TIMESTAMPTZ);
    CREATE QUERY recent(start TIMESTAMPTZ DEFAULT now() - INTERVAL 1 MINUTE) AS
    SELECT count(*) AS rows FROM (FROM e USING SAMPLE 100% (bernoulli)) WHERE ts > $start;`,
    { clock },
  );
  await freshet.push('e', [{ ts: at(-30) }, { ts: at(-90) }]);
  const held = await follow(freshet, 'recent', {});
  expect([...held.rows.values()]).toEqual([{ rows: 1 }]);
  clock.advance(31_000);
  await freshet.settle();
  expect([...held.rows.values()]).toEqual([{ rows: 0 }]);
});

test('each subscription equals a read, and the SQL that it shows, as rows come, expire and are deleted', async () => {
  const { freshet, clock, read } = await opened();
  const lastMs = 300_000;
  const stack = { kind: 'thinned', x: 'window_end', y: ['rows'], by: 'name', stacked: true, pixels: 2 };
  const requests = [
    ['e', {}],
    ['e', { order: ['-_id'], limit: 5, search: 'a', columns: ['name', 'n'] }],
    ['e', { order: ['-_id'], limit: 50, range: { column: 'ts', lastMs } }],
    ['e', { summary: { kind: 'values', column: 'name' }, limit: 2 }],
    ['odd', { order: ['-_id'], limit: 3, where: { name: 'b' } }],
    ['odd', { range: { column: 'ts', lastMs } }],
    ['totals', { columns: ['total'], search: '-name:c' }],
    ['totals', { range: { column: 'ts', lastMs } }],
    ['minutes', {}],
    ['minutes', { where: { name: 'a' }, range: { column: 'window_start', lastMs } }],
    ['minutes', { summary: stack }],
    ['e', { summary: { kind: 'thinned', x: 'ts', y: ['n'], by: 'name', pixels: 9 } }],
    ['minutes', { summary: { ...stack, top: { count: 1, additive: true } } }],
    ['counted', { range: { lastMs }, order: ['-rows'] }],
  ];
  const followers = await Promise.all(requests.map(([name, options]) => follow(freshet, name, options)));
  const row = fc.record({ name: fc.constantFrom('a', 'b', 'c', null), n: fc.nat(99), ago: fc.nat(400) });
  const steps = await fc.sample(fc.noBias(fc.tuple(fc.nat(300), fc.array(row, { maxLength: 6 }))), {
    seed: 3,
    numRuns: 14,
  });
  for (const [index, [seconds, rows]] of steps.entries()) {
    clock.advance(seconds * 1000);
    await freshet.push(
      'e',
      rows.map(({ ago, ...values }) => ({ ...values, ts: clock.now() - ago * 1000 })),
    );
    if (index === 10) await freshet.delete('e', 'n % 3 = 0');
    await freshet.settle();
    for (const [which, [name, options]] of requests.entries()) {
      const rows = sorted(await read(name, options));
      expect([index, which, sorted(followers[which].rows.values())]).toEqual([index, which, rows]);
      if (index === 9) expect([which, followers[which].snapshots]).toEqual([which, 1]);
      if (index < steps.length - 1 || name === 'counted') continue;
      const [{ sql }] = (await follow(freshet, name, options)).events;
      expect([sql, sorted((await freshet.query(sql)).rows)]).toEqual([sql, rows]);
    }
  }
});

test('a range that grows large is followed by its changes, also as it moves', async () => {
  const { freshet, clock, read } = await opened([{ name: 'first', n: 1, ts: at(-1) }]);
  const options = { range: { column: 'ts', lastMs: 300_000 } };
  const followers = { totals: await follow(freshet, 'totals', options), odd: await follow(freshet, 'odd', options) };
  const many = Array.from({ length: 5000 }, (_, index) => ({ name: `n${index}`, n: 1, ts: at(-(index % 250)) }));
  const sizes = [];
  for (const rows of [many, [{ name: 'n249', n: 3, ts: at(200) }], [{ name: 'late', n: 5, ts: at(-900) }]]) {
    await freshet.push('e', rows);
    await freshet.settle();
    for (const [name, held] of Object.entries(followers))
      expect(sorted(held.rows.values())).toEqual(sorted(await read(name, options)));
    sizes.push(followers.totals.rows.size);
    clock.advance(100_000);
  }
  expect(sizes).toEqual([5001, 4022, 2022]);
  expect(followers.totals.snapshots).toBe(2);
});

test('with `recent`, a subscription starts at the last refresh and then catches up', async () => {
  const { freshet, read } = await opened([{ name: 'a', ts: at(-1) }]);
  const range = { since: at(-600) };
  await read('minutes');
  await freshet.push('e', [{ name: 'a', ts: at(-2) }]);
  const held = await follow(freshet, 'summed', { range, recent: true });
  expect(sorted(held.rows.values())).toEqual(sorted([{ name: 'a', rows: 1 }]));
  await freshet.settle();
  expect(sorted(held.rows.values())).toEqual(sorted([{ name: 'a', rows: 2 }]));

  await freshet.push('e', [{ name: 'a', ts: at(-3) }]);
  await freshet.delete('e', `ts = '${at(-1)}' OR ts = '${at(-2)}'`);
  const later = await follow(freshet, 'summed', { range: { since: at(-500) }, recent: true });
  expect(sorted(later.rows.values())).toEqual(sorted([{ name: 'a', rows: 1 }]));
});

test("a query's rows keep their ids as they grow from few to many", async () => {
  const { freshet } = await project(
    'CREATE STREAM e (n INTEGER); CREATE QUERY halves() AS SELECT n // 2 AS half FROM e;',
  );
  const numbers = (from, length) => Array.from({ length }, (_, index) => ({ n: from + index }));
  await freshet.push('e', numbers(0, 10));
  const held = await follow(freshet, 'halves', {});
  await freshet.push('e', numbers(10, 5000));
  await freshet.settle();
  const { upsert, remove } = JSON.parse(held.events[1].json);
  expect([upsert.length, remove.length, held.rows.size]).toEqual([5000, 0, 5010]);
});
