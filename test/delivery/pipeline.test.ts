// The sinks behind the real engine.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { noon, openProject } from './project.ts';
import { startReceiver } from './receiver.ts';
import { filesUnder, lakeFiles } from './table-feed.ts';

const stream = (options = '') =>
  `CREATE STREAM events (name VARCHAR, n INTEGER, ts TIMESTAMPTZ, WATERMARK FOR ts AS ts - INTERVAL 1 SECOND) ${options};`;
const perMinute = (options = '') => `CREATE VIEW v ${options} AS
  SELECT window_start, count(*)::INTEGER AS events FROM TUMBLE(events, ts, INTERVAL 1 MINUTE) GROUP BY window_start;`;
const sinks = `CREATE SINK files FROM v WITH (connector = 'lake', path = 'out');
  CREATE SINK hook FROM v WITH (connector = 'webhook', url = '\${HOOK}');`;
const time = (seconds) => new Date(noon + seconds * 1000).toISOString();
const event = (seconds, name = 'a', n = 1) => ({ name, n, ts: time(seconds) });

async function setUp(sql) {
  const receiver = await startReceiver();
  const project = await openProject(sql, { HOOK: `${receiver.url}/secret-token` });
  await project.freshet.start();
  await project.freshet.settle();
  async function push(...rows) {
    await project.freshet.push('events', rows);
    await project.freshet.settle();
  }
  async function wait(seconds) {
    project.clock.advance(seconds * 1000);
    await project.freshet.settle();
  }
  return { project, receiver, push, wait };
}

test('three events, then silence: the window closes and reaches the sinks that wait for it', async () => {
  const { project, receiver, push, wait } = await setUp(`${stream()} ${perMinute()} ${sinks}
    CREATE SINK final FROM v WITH (connector = 'lake', path = 'final', emit = 'closed');`);
  await wait(3);
  await push(event(1), event(2), event(3));
  expect(await project.lake('out', 'events')).toEqual([{ events: 3 }]);
  expect(await project.lake('final')).toEqual([]);
  expect(receiver.requests).toEqual([]);

  await wait(60);
  expect(receiver.drain()).toEqual({ upsert: [{ window_start: time(0), events: 3 }], remove: [] });
  expect(await project.lake('final', 'events')).toEqual([{ events: 3 }]);

  await push(event(4));
  expect(receiver.drain()).toEqual({ upsert: [{ window_start: time(0), events: 4 }], remove: [] });
  expect(await project.lake('final', 'events')).toEqual([{ events: 4 }]);
});

test("rows that leave by a view's retention stay in the sinks, through a restart and a rebuild", async () => {
  const { project, receiver, push, wait } = await setUp(
    `${stream()} ${perMinute("WITH (retention = '2 minutes')")} ${sinks}`,
  );
  for (let minute = 0; minute < 6; minute++) {
    await push(event(minute * 60));
    await wait(60);
  }
  await wait(2);
  expect((await project.freshet.read('v')).rows.length).toBeLessThan(4);
  await project.restart();
  await project.freshet.rebuild();
  await push(event(301));
  expect(await project.lake('out', 'events')).toEqual([1, 1, 1, 1, 1, 2].map((events) => ({ events })));
  const { upsert, remove } = receiver.drain();
  expect(upsert.map(({ events }) => events)).toEqual([1, 1, 1, 1, 1, 1, 2]);
  expect(remove).toEqual([]);
});

test("rows that leave by a stream's retention stay in the sinks, through a delete", async () => {
  const { project, receiver, push, wait } = await setUp(
    `${stream("WITH (retention = '1 minute')")} CREATE VIEW v AS SELECT n, ts FROM events; ${sinks}`,
  );
  await push(event(0, 'a', 1));
  await wait(3600);
  await wait(3600);
  expect((await project.freshet.read('events')).rows).toEqual([]);
  await push(event(7200, 'a', 2), event(7200, 'a', 3));
  await project.restart();
  expect(await project.freshet.delete('events', 'n = 2')).toMatchObject({ rows: 1 });
  await project.freshet.settle();
  expect(await project.lake('out', 'n')).toEqual([{ n: 1 }, { n: 3 }]);
  const { upsert, remove } = receiver.drain();
  expect(upsert.map(({ n }) => n)).toEqual([1, 2, 3]);
  expect(remove).toEqual([{ _id: upsert[1]._id }]);
});

test.each([
  ['rows that arrive', 'SELECT name, n FROM events WHERE n > LEAST_N'],
  ['groups', 'SELECT name, max(n) AS n FROM events GROUP BY name HAVING max(n) > LEAST_N'],
  ['the latest rows', 'SELECT DISTINCT ON (name) name, n FROM events WHERE n > LEAST_N ORDER BY name, ts DESC'],
])('a restart, a rebuild and an edit send only real differences: %s', async (_, select) => {
  const sql = (least) => `${stream()} CREATE VIEW v AS ${select.replace('LEAST_N', least)}; ${sinks}`;
  const { project, receiver, push } = await setUp(sql(0));
  await push(event(0, 'a', 1), event(0, 'b', 2), event(0, 'c', 0));
  expect(receiver.drain().upsert).toHaveLength(2);
  const written = () => lakeFiles(join(project.folder, 'out')).map((path) => statSync(path).mtimeMs);
  const before = written();

  await project.restart();
  await project.freshet.settle();
  await project.freshet.rebuild();
  await project.freshet.settle();
  expect(receiver.accepted).toEqual([]);
  expect(written()).toEqual(before);

  expect(await project.edit(sql(-1))).toEqual([]);
  await project.freshet.settle();
  expect(receiver.drain()).toMatchObject({ upsert: [{ name: 'c', n: 0 }], remove: [] });
  expect(await project.edit(sql(1))).toEqual([]);
  await project.freshet.settle();
  expect(receiver.drain()).toMatchObject({ upsert: [], remove: [{}, {}] });
  expect(await project.lake('out')).toEqual([{ name: 'b', n: 2 }]);
});

test('delete repairs the sinks, and leaves neither its rows nor a secret in their progress', async () => {
  const { project, receiver, push } = await setUp(
    `${stream()} CREATE VIEW v AS SELECT name, sum(n)::INTEGER AS n FROM events GROUP BY name; ${sinks}`,
  );
  await push(event(0, 'marker'), event(0, 'b'));
  receiver.drain();
  expect(await project.freshet.delete('events', "name = 'marker'")).toMatchObject({ rows: 1, unrepaired: [] });
  expect(receiver.drain()).toEqual({ upsert: [], remove: [{ name: 'marker' }] });
  expect(await project.lake('out')).toEqual([{ name: 'b', n: 1 }]);
  for (const path of filesUnder(join(project.folder, '.freshet'))) {
    const text = path.endsWith('.parquet') ? await project.decode(path) : readFileSync(path, 'latin1');
    expect(text, path).not.toMatch(/marker|secret-token/);
  }
});

test('a webhook on a query is an alert, which ends as time passes', async () => {
  const { receiver, push, wait } = await setUp(`${stream()}
    CREATE QUERY busy() AS SELECT name FROM events WHERE ts > now() - INTERVAL 1 MINUTE GROUP BY name HAVING count(*) > 1;
    CREATE SINK hook FROM busy WITH (connector = 'webhook', url = '\${HOOK}');`);
  await push(event(0), event(0), event(0, 'b'));
  expect(receiver.drain()).toMatchObject({ upsert: [{ name: 'a' }], remove: [] });
  await wait(61);
  expect(receiver.drain()).toMatchObject({ upsert: [], remove: [{}] });
});

test('a refused row is in freshet.sink_rejects', async () => {
  const { project, receiver, push } = await setUp(`${stream()} CREATE VIEW v AS SELECT name FROM events; ${sinks}`);
  receiver.answer = (body) => (body.includes('bad') ? 400 : 200);
  await push(event(0, 'good'), event(0, 'bad'));
  expect(receiver.drain().upsert).toMatchObject([{ name: 'good' }]);
  const { rows } = await project.freshet.query('FROM freshet.sink_rejects');
  expect(rows).toMatchObject([{ reason: 'the webhook answered 400', raw: expect.stringContaining('bad') }]);
});

test('while running, a webhook that is down delays only itself, and catches up', async () => {
  const receiver = await startReceiver();
  const project = await openProject(`${stream()} CREATE VIEW v AS SELECT name FROM events; ${sinks}`, {
    HOOK: receiver.url,
  });
  const soon = (read) =>
    expect.poll(
      () => {
        project.clock.advance(1000);
        return read();
      },
      { timeout: 30_000 },
    );
  const errors = () => project.freshet.describe().sinks.flatMap(({ error }) => error ?? []);
  receiver.answer = () => 503;
  await project.freshet.start();
  await project.freshet.push('events', [event(0)]);
  await soon(() => project.lake('out')).toEqual([{ name: 'a' }]);
  await soon(errors).toEqual([expect.stringContaining('503')]);
  receiver.answer = () => 200;
  await soon(errors).toEqual([]);
  expect(receiver.drain().upsert).toMatchObject([{ name: 'a' }]);
});
