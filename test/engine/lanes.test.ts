import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { assignLanes, Lanes } from '../../src/engine/views/lanes.ts';
import { project } from './project.ts';

test('views that read each other share a lane, and others keep theirs across an edit', () => {
  const plans = (reads) => Object.entries(reads).map(([id, sources]) => ({ id, sources }));
  const first = assignLanes(plans({ a: ['s'], b: ['s'], c: ['s'], d: ['a'] }), new Map());
  expect(first.get('d')).toBe(first.get('a'));
  expect(new Set(first.values()).size).toBe(3);
  const second = assignLanes(plans({ fresh: ['s'], a: ['s'], b: ['s'], c: ['s'], both: ['a', 'b'] }), first);
  expect([second.get('a'), second.get('b')]).toEqual([second.get('both'), second.get('both')]);
  expect(second.get('c')).toBe(first.get('c'));
  expect(new Set(second.values()).size).toBe(3);
});

test('a task waits only for earlier ones in its lanes', async () => {
  const lanes = new Lanes();
  const started = [];
  const ends = {};
  const task = (name) => () => new Promise((resolve) => started.push(name) && Object.assign(ends, { [name]: resolve }));
  lanes.some(() => [0], task('slow'));
  lanes.some(() => [0, 1], task('both'));
  lanes.some(() => [2], task('other'));
  lanes.all(task('all'));
  lanes.some(() => [3], task('after'));
  const seen = [];
  for (const name of ['other', 'slow', 'both', 'all']) {
    await setImmediate();
    seen.push(started.splice(0));
    ends[name]();
  }
  await setImmediate();
  expect([...seen, started]).toEqual([['slow', 'other'], [], ['both'], ['all'], ['after']]);
});

test('subscribers stay right when an edit joins their views while they are at work', async () => {
  const sql = `CREATE STREAM e (k INTEGER, n INTEGER);
    CREATE VIEW sums AS SELECT k, sum(n) AS n FROM e GROUP BY k;
    CREATE VIEW peaks AS SELECT k, max(n) AS n FROM e GROUP BY k;`;
  const { freshet, edit, read } = await project(sql);
  const held = { sums: {}, peaks: {} };
  for (const name of Object.keys(held)) {
    await freshet.subscribe(name, {}, ({ json }) => {
      const { rows, upsert } = JSON.parse(json);
      for (const { k, n } of rows ?? upsert) held[name][k] = n;
    });
  }
  let edited;
  for (let n = 1; n <= 20; n++) {
    if (n === 5)
      edited = edit(
        `${sql} CREATE VIEW gaps AS SELECT k, sums.n - peaks.n AS n FROM sums JOIN peaks USING (k) ORDER BY k;`,
      );
    if (n === 15) expect(await edited).toEqual([]);
    await freshet.push('e', [{ k: n % 2, n }]);
  }
  await freshet.settle();
  expect(held).toEqual({ sums: { 0: 110, 1: 100 }, peaks: { 0: 20, 1: 19 } });
  expect(await read('gaps')).toEqual([
    { k: 0, n: 90 },
    { k: 1, n: 81 },
  ]);
});
