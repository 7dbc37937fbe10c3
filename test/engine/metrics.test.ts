import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { check } from '../../src/index.ts';
import { VirtualClock } from '../../src/testing/virtual-clock.ts';
import { startReceiver } from '../delivery/receiver.ts';
import { folder } from '../project/folder.ts';
import { bulk, project } from './project.ts';

const start = Date.parse('2026-06-01T00:00:00Z');
const at = (seconds) => new Date(start + seconds * 1000).toISOString();

const events = `CREATE STREAM events (n INTEGER, ts TIMESTAMPTZ, WATERMARK FOR ts AS ts - INTERVAL 2 SECOND);`;

/** A project that serves, and has taken its first sample at second 1. */
async function serving(sql, env = {}) {
  const clock = new VirtualClock(start);
  const sleep = clock.sleep.bind(clock);
  let sampled = () => {};
  clock.sleep = (ms, signal) => {
    // The sampler alone sleeps this long, once it has written a sample.
    if (ms === 5000) sampled();
    return sleep(ms, signal);
  };
  const site = await project(sql, { clock, env });
  /** Moves the clock on to the next sample, and waits for it. */
  const sample = (ms = 5000) =>
    new Promise((resolve) => {
      sampled = resolve;
      clock.advance(ms);
    });
  const of = async (name) => (await site.freshet.read('freshet.metrics', { where: { name }, order: ['_id'] })).rows;
  await site.freshet.start();
  await sample(1000);
  return Object.assign(site, { clock, sample, of, last: async (name) => (await of(name)).at(-1) });
}

test('counts the rows of a stream, a table and a view, and those that are late', async () => {
  const site = await serving(`${events}
    CREATE TABLE names (n INTEGER PRIMARY KEY);
    CREATE VIEW totals AS SELECT n, count(*) AS seen FROM events GROUP BY n;
    CREATE VIEW ones AS FROM events WHERE n = 1;`);
  await site.freshet.push('events', [{ n: 1, ts: at(0) }, { n: 2, ts: at(-100) }, { n: 'x' }]);
  // The watermark now stands at -2, and a row at the watermark is on time.
  await site.freshet.push('events', [-2.001, -2, 1000].map((time) => ({ n: 1, ts: at(time) })).concat({ n: 3 }));
  await site.freshet.push('names', [{ n: 1 }]);
  await site.read('totals');
  await site.read('ones');
  await site.sample();
  const time = { ts: at(6), seconds: 5, watermark: at(3), watermark_lag_ms: 3000 };
  expect(await site.last('events')).toEqual({
    ...{ ...time, kind: 'stream', name: 'events', rows: 6, rows_per_second: 1.2, rejected: 1, late: 1, errors: 0 },
    ...{ steps: 2, step_ms: expect.any(Number), lag_ms: 0, error: null },
    ...{ lost: null, backlog_bytes: null, memory_bytes: null, cpu_pct: null },
  });
  expect(await site.last('names')).toMatchObject({ kind: 'table', rows: 1, steps: 1, late: null, watermark: null });
  expect(await site.last('totals')).toMatchObject({ ...time, kind: 'view', rows: 3, rejected: null, late: null });
  expect(await site.last('ones')).toMatchObject({ rows: 4, rows_per_second: 0.8 });
  const [view, process] = [await site.last('totals'), await site.last('freshet')];
  expect(Math.min(view.step_ms, process.cpu_pct, process.memory_bytes - 1e7)).toBeGreaterThan(0);
});

test('counts the late rows of a bulk batch, and how long it waited', async () => {
  const site = await serving(events);
  await site.freshet.push('events', [{ ts: at(0) }]);
  await site.freshet.push('events', bulk([-50, -3, -2, 0, -2.5].map((time) => ({ ts: at(time) }))));
  await site.sample();
  expect(await site.last('events')).toMatchObject({ rows: 6, late: 3, lag_ms: 0 });
  const waiting = site.freshet.push('events', [{ ts: at(6) }]);
  site.clock.advance(40);
  await waiting;
  await site.sample(4960);
  expect(await site.last('events')).toMatchObject({ rows: 1, late: 0, lag_ms: 40 });
});

test('gives the watermark of a local time as an instant', async () => {
  const site = await serving(`SET TimeZone = 'Asia/Tokyo'; ${events.replace('TIMESTAMPTZ', 'TIMESTAMP')}`);
  await site.freshet.push('events', [{ ts: '2026-06-01 09:00:01' }]);
  await site.sample();
  expect(await site.last('events')).toMatchObject({ watermark: at(4), watermark_lag_ms: 2000 });
});

test('writes once a minute while idle, also under a view of itself, and accounts for every second', async () => {
  const site = await serving(`${events}
    CREATE VIEW minutes AS SELECT window_start, name, sum(rows) AS rows
    FROM TUMBLE(freshet.metrics, ts, INTERVAL 1 MINUTE) GROUP BY ALL;`);
  const written = () => site.files('log').map((file) => [file, statSync(join(site.data, file)).size]);
  await site.sample();
  const before = written();
  for (let count = 0; count < 10; count++) await site.read('minutes').then(() => site.sample());
  expect(written()).toEqual(before);
  for (let count = 0; count < 4; count++) await site.sample();
  await site.freshet.push('events', [{ n: 1 }, { n: 2 }]);
  for (let count = 0; count < 3; count++) await site.sample();
  expect((await site.of('events')).map(({ ts, seconds, rows }) => [ts, seconds, rows])).toEqual([
    [at(1), 1, 0],
    [at(6), 5, 0],
    [at(66), 60, 0],
    [at(76), 10, 0],
    [at(81), 5, 2],
    [at(86), 5, 0],
  ]);
  expect(await site.query("SELECT rows FROM minutes WHERE name = 'events' ORDER BY window_start")).toEqual([
    { rows: 0 },
    { rows: 2 },
  ]);
});

test("counts a sink's rows, refusals, errors and lag, and keeps its secret", async () => {
  const receiver = await startReceiver();
  const site = await serving(
    `${events}
    CREATE SINK hook FROM events WITH (connector = 'webhook', url = '\${HOOK}');
    CREATE SINK lake FROM events WITH (connector = 'lake', path = 'out');
    CREATE VIEW broken AS SELECT error('${receiver.url}/s3cr3t-t0ken ' || n) AS n FROM events WHERE n = 4;`,
    { HOOK: `${receiver.url}/s3cr3t-t0ken` },
  );
  receiver.answer = (body) => (body.includes('"n":2') ? 422 : 200);
  await site.freshet.push('events', [{ n: 1 }, { n: 2 }, { n: 3 }]);
  await site.freshet.settle();
  await site.sample();
  expect(await site.last('hook')).toMatchObject({ kind: 'sink', rows: 2, rejected: 1, errors: 0, error: null });
  expect(await site.last('lake')).toMatchObject({ rows: 3 });

  receiver.answer = (_body, request) => [503, {}, `no ${request.url}`];
  await site.freshet.push('events', [{ n: 4 }]);
  await vi.waitFor(() => expect(site.freshet.describe().sinks[0].error).toBeDefined(), 20_000);
  receiver.answer = () => 200;
  await expect(site.read('broken')).rejects.toThrow('s3cr3t');
  await site.sample();
  const error = expect.stringContaining('503');
  expect(await site.last('hook')).toMatchObject({ rows: 0, errors: 1, lag_ms: 5000, error });
  expect((await site.last('broken')).error).toContain('${HOOK} 4');

  await site.freshet.settle();
  await site.sample();
  await site.sample();
  expect((await site.of('hook')).slice(-2)).toMatchObject([
    { rows: 1, lag_ms: 5000, error: null },
    { rows: 0, lag_ms: null, error: null },
  ]);
  expect((await site.of('lake')).reduce((sum, { rows }) => sum + rows, 0)).toBe(4);
  expect((await site.freshet.read('freshet.metrics')).json).not.toContain('s3cr3t');
});

test("shows a source's backlog and its error", async () => {
  const receiver = await startReceiver();
  receiver.answer = () => 404;
  const site = await serving(
    `CREATE STREAM polled (n INTEGER) WITH (connector = 'poll', url = '${receiver.url}', every = '1h');`,
  );
  await vi.waitFor(() => expect(site.freshet.describe().relations[0].source.error).toContain('404'), 20_000);
  await site.sample();
  const samples = await site.of('polled');
  expect(samples.at(-1)).toMatchObject({ backlog_bytes: 0, lost: 0, error: expect.stringContaining('it failed') });
  expect(samples.some(({ errors }) => errors === 1)).toBe(true);
});

test('keeps a day of samples, and a windowed view outlives them', async () => {
  const site = await serving(`${events}
    CREATE VIEW hours AS SELECT window_start, sum(rows) AS rows
    FROM TUMBLE(freshet.metrics, ts, INTERVAL 1 HOUR) WHERE name = 'events' GROUP BY ALL;`);
  await site.freshet.push('events', [{ n: 1 }]);
  await site.sample();
  await site.sample(86_400_000 + 3_600_000);
  await site.freshet.settle();
  expect((await site.of('events')).map(({ ts }) => ts)).toEqual([at(90_006)]);
  expect(await site.read('hours')).toContainEqual({ window_start: at(0), rows: 1 });
});

test('refuses an all-time total, with a hint that names the window', async () => {
  const { diagnostics } = await check(folder('CREATE VIEW total AS SELECT sum(rows) AS n FROM freshet.metrics;'));
  expect(diagnostics).toMatchObject([
    { hint: expect.stringContaining('TUMBLE(freshet.metrics, ts, INTERVAL 1 HOUR)') },
  ]);
});

test('only a project that serves takes samples, and no one else writes them', async () => {
  const site = await project(events);
  await site.freshet.push('events', [{ n: 1 }]);
  await site.freshet.runOnce();
  await site.flush();
  expect(await site.read('freshet.metrics')).toEqual([]);
  await expect(site.freshet.push('freshet.metrics', [{}])).rejects.toThrow('written by Freshet alone');
});

test('opens a data directory that has no entry for it, with the rows in its log', async () => {
  const site = await project(events);
  await site.freshet.push('events', [{ n: 7 }]);
  const path = join(site.data, 'manifest.json');
  const manifest = JSON.parse(readFileSync(path, 'utf8'));
  const logs = site.files('log').map((file) => [join(site.data, file), readFileSync(join(site.data, file))]);
  delete manifest.inputs['freshet.metrics'];
  await site.restart(() => {
    writeFileSync(path, JSON.stringify(manifest));
    for (const [file, bytes] of logs) writeFileSync(file, bytes);
  });
  expect(await site.read('freshet.metrics')).toEqual([]);
  await site.restart();
  expect(await site.read('events')).toEqual([{ n: 7, ts: null }]);
});

test('the totals count at once, and equal the sum of the samples', async () => {
  const site = await serving(events);
  const totals = () => site.freshet.measure().find(({ name }) => name === 'events');
  await site.freshet.push('events', [{ n: 1, ts: at(0) }, { n: 'x' }]);
  expect(totals()).toMatchObject({ rows: 1, rejected: 1, late: 0, steps: 1, failing: false });
  await site.sample();
  await site.freshet.push('events', bulk([-100, 5].map((time) => ({ n: 1, ts: at(time) }))));
  for (const _ of [1, 2]) await site.sample();
  const samples = await site.of('events');
  const sums = ['rows', 'rejected', 'late'].map((count) => [count, samples.reduce((sum, row) => sum + row[count], 0)]);
  expect(Object.fromEntries(sums)).toEqual({ rows: 3, rejected: 1, late: 1 });
  expect(totals()).toMatchObject(Object.fromEntries(sums));
});
