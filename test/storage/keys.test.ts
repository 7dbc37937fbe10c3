import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Keys } from '../../src/storage/keys.ts';
import { Store } from '../../src/storage/store.ts';
import { VirtualClock } from '../../src/testing/virtual-clock.ts';
import { bulk, project } from '../engine/project.ts';
import { folder } from '../project/folder.ts';

const sql = 'CREATE STREAM e (n INTEGER); CREATE STREAM other (n INTEGER);';
const rows = [{ n: 1 }, { n: 'secret' }];

test.each([
  ['the log', rows],
  ['a file of their own', bulk(rows)],
])('rows that go to %s are stored once for each key', async (_, batch) => {
  const site = await project(sql);
  const push = (key = 'a', name = 'e') => site.freshet.push(name, batch, key);
  const [first, ...repeats] = await Promise.all([push(), push(), push()]);
  expect(first).toMatchObject({ accepted: 1, rejected: 1, errors: [{ reason: expect.stringContaining('secret') }] });
  repeats.push(await push());
  await site.restart();
  repeats.push(await push());
  expect(repeats).toEqual(Array(4).fill(first));
  expect(await site.read('e')).toEqual([{ n: 1 }]);
  expect(await site.read('freshet.rejects')).toHaveLength(1);

  await expect(site.freshet.push('e', [{ n: 2 }], 'a')).rejects.toMatchObject({ fault: 'mismatch' });
  await Promise.all([push('b'), push('a', 'other')]);
  expect([await site.read('e'), await site.read('other')]).toEqual([[{ n: 1 }, { n: 1 }], [{ n: 1 }]]);
});

test('requests that share a step keep their own answers, and one that fails leaves its key free', async () => {
  const site = await project(sql);
  const unreadable = { bytes: Buffer.from('nonsense'), format: 'parquet', origin: 'test' };
  const batches = [[{ n: 1 }], [{ n: 1 }, { n: 2 }], unreadable, [], [{ n: 1 }, { n: 2 }, { n: 3 }]];
  const pushAll = () =>
    Promise.all(
      batches.map((batch, key) =>
        site.freshet.push('e', batch, `${key}`).then(
          (r) => r.accepted,
          () => 'failed',
        ),
      ),
    );
  expect(await pushAll()).toEqual([1, 2, 'failed', 0, 3]);
  batches[2] = [{ n: 4 }];
  expect(await pushAll()).toEqual([1, 2, 1, 0, 3]);
  expect(await site.read('e')).toHaveLength(7);
});

test('a key lasts a day, and then leaves the disk', async () => {
  const clock = new VirtualClock('2026-06-01T00:00:00Z');
  const site = await project(sql, { clock });
  await site.freshet.push('e', [{ n: 1 }], 'a');
  await site.restart(() => clock.advance(86_399_000));
  await site.freshet.push('e', [{ n: 1 }], 'a');
  const old = site.files('keys');
  clock.advance(1000);
  await site.freshet.push('e', [{ n: 2 }], 'a');
  await site.restart();
  await site.freshet.push('e', [{ n: 2 }], 'a');
  expect(await site.read('e')).toEqual([{ n: 1 }, { n: 2 }]);
  expect(site.files('keys')).toEqual([expect.not.stringContaining(old[0])]);
});

test('an erasure takes the values of rejects out of the kept answers', async () => {
  const site = await project(sql);
  await site.freshet.push('e', rows, 'a');
  await site.restart();
  await site.freshet.delete('freshet.rejects', 'true');
  expect(
    site
      .files('keys')
      .map((path) => readFileSync(join(site.data, path), 'utf8'))
      .join(),
  ).not.toMatch('secret');
  expect(await site.freshet.push('e', rows, 'a')).toEqual({ accepted: 1, rejected: 1, errors: [] });
});

test("a stream's retention takes the values of rejects out of its kept answers, and the keys still hold", async () => {
  const clock = new VirtualClock('2026-06-01T00:00:00Z');
  const site = await project(sql.replace(';', " WITH (retention = '10 minutes');"), { clock });
  const push = (name, n) => site.freshet.push(name, [{ n: 1 }, { n }], n);
  await push('e', 'outdated');
  const other = await push('other', 'forever');
  await site.restart(() => clock.advance(300_000));
  const recent = await push('e', 'recent');
  clock.advance(300_000);
  await site.freshet.settle();
  await site.restart();
  const kept = site.files('keys').map((path) => readFileSync(join(site.data, path), 'utf8'));
  expect(kept.join().match(/outdated|forever|recent/g)).toEqual(['forever', 'recent']);
  expect(await push('e', 'outdated')).toEqual({ accepted: 1, rejected: 1, errors: [] });
  expect([await push('other', 'forever'), await push('e', 'recent')]).toEqual([other, recent]);
  expect(await site.read('e')).toEqual([{ n: 1 }]);
});

test('the oldest keys make room, and a commit writes one small file however many are kept', async () => {
  const store = await Store.open(folder(''));
  const keys = new Keys(store);
  const receipt = { accepted: 0, rejected: 1, errors: [{ reason: 'x'.repeat(10_000), origin: 'http' }] };
  const answer = (id) => ({ id: `${id}`, request: '', arrived: 0, receipt });
  const commit = async (answers) => {
    const { paths, adopt } = await keys.draft(answers, 0);
    await store.commit({ ...store.manifest, keys: paths }, adopt);
    return paths;
  };
  const before = await commit(Array.from({ length: 4000 }, (_, id) => answer(id)));
  expect([0, 600, 700, 3999].map((id) => !!keys.find(`${id}`, 0))).toEqual([false, false, true, true]);
  const written = (await commit([answer('last')])).filter((path) => !before.includes(path));
  expect(written).toHaveLength(1);
  expect(statSync(store.path(written[0])).size).toBeLessThan(300_000);
});
