import { existsSync, readdirSync, readFileSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { systemClock } from '../../src/clock.ts';
import { open } from '../../src/index.ts';
import { backUp } from '../../src/storage/backup.ts';
import { folder } from '../cli/folder.ts';
import { startReceiver } from '../delivery/receiver.ts';
import { plainDuckDB, project } from '../engine/project.ts';

const events = `CREATE STREAM events (id INTEGER NOT NULL);
  CREATE VIEW totals AS SELECT id % 7 AS part, count(*) AS n FROM events GROUP BY part;`;

const copy = (site, target, overrides = {}) =>
  backUp({
    ...{ data: site.data, target, signal: new AbortController().signal },
    ...{ takeSnapshot: () => site.freshet.snapshot(), ...overrides },
  });

async function within(site, data, work, env = {}) {
  const freshet = await open(site.root, { data, env });
  return work(freshet).finally(() => freshet.close());
}

const idsIn = async (freshet) => (await freshet.read('events', { order: ['id'] })).rows.map(({ id }) => id);

test('amid writes, merges and deliveries, each backup is whole, and its sinks go on without a gap', async () => {
  const receiver = await startReceiver();
  const site = await project(
    `${events}
     CREATE SINK hook FROM events WITH (connector = 'webhook', url = '${receiver.url}');
     CREATE SINK sums FROM totals WITH (connector = 'lake', path = 'sums', every = '100ms');
     CREATE SINK archive FROM events WITH (connector = 'lake', path = 'lake', every = '100ms');`,
    { clock: systemClock },
  );
  await site.freshet.start();
  const delivered = () => receiver.drain().upsert.map(({ id }) => id);
  const acknowledged = [];
  let [next, writing] = [0, true];
  const writers = Array.from({ length: 3 }, async () => {
    while (writing) {
      const ids = [next++, next++];
      await site.freshet.push('events', [...ids.map((id) => ({ id })), { id: 'no number' }]);
      acknowledged.push(...ids);
    }
  });

  // Each backup adds a small file, so merges follow. The first is copied only after its files have been merged away.
  const filesOf = () => JSON.parse(readFileSync(join(site.data, 'manifest.json'))).inputs.events.files;
  const backups = [];
  const sent = new Set();
  const take = async (overrides) => {
    await vi.waitUntil(() => acknowledged.length > (backups.at(-1)?.before.length ?? 0), { timeout: 60_000 });
    const backup = { target: join(folder(), 'copy'), before: [...acknowledged] };
    await copy(site, backup.target, overrides);
    for (const id of delivered()) sent.add(id);
    backups.push({ ...backup, sent: new Set(sent) });
  };
  await take({
    async takeSnapshot() {
      const snapshot = await site.freshet.snapshot();
      const first = snapshot.files.find((file) => file.startsWith('history/events/'));
      while (filesOf().some(({ path }) => path === first) || existsSync(join(site.data, first))) await take();
      return snapshot;
    },
  });
  await take();
  writing = false;
  await Promise.all(writers);
  await site.freshet.close();
  expect(readdirSync(join(site.data, 'snapshots'))).toEqual([]);

  const duckdb = await plainDuckDB();
  for (const { target, before, sent } of [backups[backups.length >> 1], ...backups.slice(-2)]) {
    await within(site, target, async (freshet) => {
      const ids = await idsIn(freshet);
      expect(before.filter((id) => ids[id] !== id)).toEqual([]);
      expect(ids).toEqual([...ids.keys()]);
      expect((await freshet.read('freshet.rejects')).rows).toHaveLength(ids.length / 2);
      expect(await freshet.verify()).toMatchObject([{ view: 'totals', missing: 0, extra: 0 }]);
      delivered();
      await freshet.push('events', [{ id: -1 }]);
      await freshet.runOnce();
      const received = new Set([...sent, ...delivered()]);
      expect([-1, ...ids].filter((id) => !received.has(id))).toEqual([]);
      const lake = await duckdb(`SELECT id FROM '${site.root}/lake/*-*[0-9].parquet' ORDER BY id`);
      expect(lake.map(({ id }) => id)).toEqual([-1, ...ids]);
      const sums = await duckdb(`SELECT sum(n)::INTEGER AS n FROM '${site.root}/sums/*.parquet'`);
      expect(sums).toEqual([{ n: ids.length + 1 }]);
    });
  }
});

test('a backup keeps frozen windows, whose rows are gone', async () => {
  const site = await project(`
    CREATE STREAM hits (ts TIMESTAMPTZ, WATERMARK FOR ts AS ts) WITH (retention = '1 minute');
    CREATE VIEW minutes AS SELECT window_start, count(*) AS n FROM TUMBLE(hits, ts, INTERVAL 1 MINUTE) GROUP BY ALL;`);
  await site.freshet.push('hits', [{ ts: '2026-05-31T23:59:10Z' }, { ts: '2026-05-31T23:59:20Z' }]);
  for (const _ of [1, 2, 3]) await site.flush();
  expect(await site.read('hits')).toEqual([]);
  const target = folder();
  await copy(site, target);
  const { rows } = await within(site, target, (freshet) => freshet.read('minutes'));
  expect(rows).toEqual([{ window_start: '2026-05-31T23:59:00.000Z', n: 2 }]);
});

test('a backup replaces nothing, and one that fails leaves nothing', async () => {
  const site = await project(events);
  await site.freshet.push('events', [{ id: 1 }]);
  const root = folder({ 'notes/todo.txt': 'mine', 'file.txt': 'mine' });
  symlinkSync(site.data, join(root, 'link'));
  for (const taken of ['notes', 'file.txt']) await expect(copy(site, join(root, taken))).rejects.toThrow('is taken');
  for (const inside of [site.data, join(root, 'link/new/copy')])
    await expect(copy(site, inside)).rejects.toThrow('within the data directory');
  await expect(copy(site, join(root, 'new'), { data: join(root, 'notes') })).rejects.toThrow('holds no data');
  await expect(copy(site, join(root, 'new'), { signal: AbortSignal.abort() })).rejects.toThrow('interrupted');
  expect(readdirSync(root).sort()).toEqual(['file.txt', 'link', 'notes']);
  expect(readdirSync(join(root, 'notes'))).toEqual(['todo.txt']);

  const rivals = await Promise.allSettled([1, 2].map(() => copy(site, join(root, 'one'))));
  expect(rivals.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  expect(await within(site, join(root, 'one'), idsIn)).toEqual([1]);

  const empty = folder();
  const erasing = async () => {
    await expect(open(site.root, { data: empty })).rejects.toThrow('a backup that has not finished');
    const snapshot = await site.freshet.snapshot();
    await site.freshet.delete('events', 'id = 1');
    return snapshot;
  };
  await expect(copy(site, empty, { takeSnapshot: erasing })).rejects.toThrow('its snapshot was removed');
  expect(readdirSync(empty).filter((name) => name !== 'lock')).toEqual([]);
});

test('a snapshot outlasts a restart, but not a day', async () => {
  const site = await project(events);
  const [kept, old] = [await site.freshet.snapshot(), await site.freshet.snapshot()].map(({ path }) =>
    join(site.data, path),
  );
  utimesSync(old, 0, 0);
  await site.restart();
  expect([kept, old].map(existsSync)).toEqual([true, false]);
});
