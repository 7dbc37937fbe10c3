import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sinkConnectors } from '../../src/connectors/sinks.ts';
import { checkSink } from '../../src/delivery/sink.ts';
import { jsonObject } from '../../src/sql/json.ts';
import { readParquet } from '../../src/storage/parquet.ts';
import { startReceiver } from './receiver.ts';
import { filesUnder, signal, TableFeed } from './table-feed.ts';

async function setUp(definition, shape, options = {}, spec = {}) {
  const feed = await TableFeed.create(definition, shape);
  const receiver = await startReceiver();
  const open = (more = {}) => feed.open('webhook', { url: receiver.url, ...options, ...more }, spec);
  return { feed, receiver, open };
}

/** Everything in the sink's folder, decoded. */
async function stateText(feed) {
  const texts = [];
  for (const path of filesUnder(join(feed.folder, 'state'))) {
    if (!path.endsWith('.parquet')) texts.push(readFileSync(path, 'utf8'));
    else
      texts.push(
        ...(await feed.sql.rows(`SELECT f::VARCHAR AS text FROM ${readParquet([path])} f`)).map((row) => row.text),
      );
  }
  return texts.join('\n');
}

const arrive = (feed, from, to) => feed.change(`INSERT INTO t SELECT i, 'r' || i, i FROM range(${from}, ${to}) r(i)`);

test('it starts from now, and a hidden id is the key', async () => {
  const { feed, receiver, open } = await setUp('n INTEGER', { axis: 'arrival' }, { headers: 'X-Token: abc' });
  await arrive(feed, 0, 3);
  await open();
  await arrive(feed, 3, 4);
  const sink = await open();
  await sink.sync(signal);
  const [{ body, headers }] = receiver.requests;
  expect(JSON.parse(body)).toEqual({
    sink: 'out',
    id: headers['idempotency-key'],
    upsert: [{ n: 3, _id: 'r3' }],
    remove: [],
  });
  expect(headers).toMatchObject({ 'content-type': 'application/json', 'x-token': 'abc' });
  receiver.drain();
  await feed.edit('DELETE FROM t');
  await sink.sync(signal);
  expect(receiver.drain()).toEqual({ upsert: [], remove: [{ _id: 'r3' }] });
});

test('it waits for a window to close, and sends a late revision', async () => {
  const { feed, receiver, open } = await setUp('w INTEGER, n INTEGER', {
    axis: 'window',
    key: ['w'],
    closedThrough: 10,
  });
  await feed.change(`INSERT INTO t VALUES (10, 1, 'a', 10), (20, 1, 'b', 20)`);
  const sink = await open();
  await feed.change('UPDATE t SET n = 3 WHERE w = 20');
  await sink.sync(signal);
  expect(receiver.requests).toEqual([]);
  feed.closedThrough = 20;
  await sink.sync(signal);
  expect(receiver.drain().upsert).toEqual([{ w: 20, n: 3 }]);
  await feed.change('UPDATE t SET n = 2 WHERE w = 10');
  await sink.sync(signal);
  expect(receiver.drain().upsert).toEqual([{ w: 10, n: 2 }]);
  expect(sink.deliveredThrough).toBe(20);
});

test('an open window that a single run sent waits again afterwards', async () => {
  const { feed, receiver, open } = await setUp('w INTEGER, n INTEGER', {
    axis: 'window',
    key: ['w'],
    closedThrough: 10,
  });
  const once = await open();
  await feed.change(`INSERT INTO t VALUES (20, 1, 'b', 20)`);
  feed.closedThrough = Infinity;
  await once.sync(signal);
  expect(receiver.drain().upsert).toEqual([{ w: 20, n: 1 }]);
  feed.closedThrough = 15;
  const sink = await open();
  await feed.change('UPDATE t SET n = 2');
  await sink.sync(signal);
  expect(receiver.accepted).toEqual([]);
  feed.closedThrough = 20;
  await sink.sync(signal);
  expect(receiver.drain()).toEqual({ upsert: [{ w: 20, n: 2 }], remove: [] });
});

test('an outage resends only the unconfirmed batch, under its id, also after a restart', async () => {
  const { feed, receiver, open } = await setUp('n INTEGER', { axis: 'arrival', key: ['n'] });
  const sink = await open();
  await arrive(feed, 0, 2500);
  receiver.answer = () => (receiver.accepted.length === 1 ? 503 : 200);
  await expect(sink.sync(signal)).rejects.toThrow('the webhook answered 503');
  expect(sink.deliveredThrough).toBe(-Infinity);
  const unconfirmed = receiver.requests.at(-1).body;
  await arrive(feed, 2500, 2501);
  receiver.answer = () => 200;
  await (await open()).sync(signal);
  expect(receiver.accepted[1]).toBe(unconfirmed);
  expect(receiver.drain().upsert.map(({ n }) => n)).toEqual([...Array(2501).keys()]);
});

test('it honours Retry-After, and follows no redirect', async () => {
  const { feed, receiver, open } = await setUp('n INTEGER', { axis: 'arrival' });
  const sink = await open();
  await arrive(feed, 0, 1);
  const answers = [[307, { location: '/elsewhere' }], [429, { 'retry-after': '1' }], 200];
  const times = [];
  receiver.answer = () => answers[times.push(performance.now()) - 1];
  await sink.sync(signal);
  expect(receiver.requests.map(({ url }) => url)).toEqual(['/hook', '/hook', '/hook']);
  expect(times[2] - times[1]).toBeGreaterThan(900);
});

test('a refused row costs only itself', async () => {
  const { feed, receiver, open } = await setUp('n INTEGER', { axis: 'arrival', key: ['n'] });
  const sink = await open();
  await arrive(feed, 0, 9);
  const stop = new AbortController();
  receiver.answer = (body) => {
    if (body.includes('"n":2')) return [422, {}, 'no twos for hunter2'];
    if (body.includes('"n":3') && !stop.signal.aborted) stop.abort();
    else return 200;
    return 503;
  };
  await expect(sink.sync(stop.signal)).rejects.toThrow();
  const unconfirmed = receiver.requests.at(-1).body;
  await (await open()).sync(signal);
  expect(receiver.accepted).toContain(unconfirmed);
  expect(receiver.drain().upsert.map(({ n }) => n)).toEqual([0, 1, 3, 4, 5, 6, 7, 8]);
  expect(feed.refused).toEqual([{ reason: 'the webhook answered 422: no twos for ***', raw: '{"n":2}' }]);
});

test('large rows make smaller batches', async () => {
  const { feed, receiver, open } = await setUp('text VARCHAR', { axis: 'arrival' });
  const sink = await open();
  await feed.change(`INSERT INTO t SELECT repeat('x', 300000), i, i FROM range(5) r(i)`);
  await sink.sync(signal);
  expect(receiver.accepted.map((body) => JSON.parse(body).upsert.length)).toEqual([2, 2, 1]);
});

test('rows are encoded as over HTTP', async () => {
  const { feed, receiver, open } = await setUp(
    `ts TIMESTAMPTZ, big HUGEINT, x DOUBLE, d DECIMAL(9,2), b BLOB, j JSON, span INTERVAL, "key" VARCHAR, n INTEGER,
     texts VARCHAR[], s STRUCT(a VARCHAR, "b c" JSON), m MAP(VARCHAR, VARCHAR), e ENUM('a', 'b')`,
  );
  const sink = await open();
  await feed.change(`INSERT INTO t VALUES ('2026-01-01 00:00:05.000001Z', 9007199254740993, 'nan', 1.5, '\\x00a', '{"a": [1]}',
    INTERVAL 90 MINUTE, 'a"b', NULL, ['NULL', NULL, '', ' a, ''b'' ] \\'], {a: 'x: }', 'b c': '{"k": "v''"}'}, MAP {'a=b': 'c, d'}, 'b', 'a', 0)`);
  await sink.sync(signal);
  const { json } = await feed.sql.row(`SELECT ${jsonObject(feed.columns)} AS json FROM t`);
  expect(receiver.drain().upsert).toEqual([{ ...JSON.parse(json), _id: 'a' }]);
});

test.each(['arrival', 'none'])('with another key, the last row stands for it (axis %s)', async (axis) => {
  const { feed, receiver, open } = await setUp('name VARCHAR, n INTEGER', { axis }, {}, { key: ['NAME'] });
  const sink = await open();
  const add = (n) => feed.change(`INSERT INTO t VALUES ('a', ${n}, '${n}', ${axis === 'none' ? 0 : n})`);
  const erase = axis === 'none' ? 'change' : 'edit';
  const sent = async () => {
    await sink.sync(signal);
    return receiver.drain();
  };
  await add(1);
  await add(2);
  expect(await sent()).toEqual({ upsert: [{ name: 'a', n: 2 }], remove: [] });
  await add(3);
  expect(await sent()).toEqual({ upsert: [{ name: 'a', n: 3 }], remove: [] });
  await feed[erase]('DELETE FROM t WHERE n = 3');
  expect(await sent()).toEqual({ upsert: [{ name: 'a', n: 2 }], remove: [] });
  await feed[erase]('DELETE FROM t');
  expect(await sent()).toEqual({ upsert: [], remove: [{ name: 'a' }] });
});

test('a view of one row has an empty key', async () => {
  const { feed, receiver, open } = await setUp('n INTEGER', { key: [] });
  await feed.change(`INSERT INTO t VALUES (0, '', 0)`);
  const sink = await open();
  await feed.change('UPDATE t SET n = 1');
  await sink.sync(signal);
  expect(receiver.drain()).toEqual({ upsert: [{ n: 1 }], remove: [] });
});

test.each([
  [`{text: 'Seen: ' || name} -- a comment`, '{"text":"Seen: é \\"x\\""}', 'application/json'],
  [`json_object('text', name)`, '{"text":"é \\"x\\""}', 'application/json'],
  [`json_object('text', name)::VARCHAR`, '{"text":"é \\"x\\""}', 'application/json'],
  [`'Seen: ' || name`, 'Seen: é "x"', 'text/plain; charset=utf-8'],
])('body %s is one request for each row, and none for a removal', async (body, sent, type) => {
  const { feed, receiver, open } = await setUp('name VARCHAR', {}, { body });
  const sink = await open();
  await feed.change(`INSERT INTO t VALUES ('é "x"', 'a', 0), ('é "x"', 'b', 0)`);
  await sink.sync(signal);
  await feed.change(`DELETE FROM t WHERE _id = 'a'`);
  await sink.sync(signal);
  await (await open({ body: `'another'` })).sync(signal);
  expect(receiver.accepted).toEqual([sent, sent]);
  expect(receiver.requests[0].headers['content-type']).toBe(type);
  expect(new Set(receiver.requests.map(({ headers }) => headers['idempotency-key'])).size).toBe(2);
});

test('a row whose body fails or is NULL is kept as refused', async () => {
  const { feed, receiver, open } = await setUp(
    'text VARCHAR',
    { axis: 'arrival', key: ['text'] },
    { body: 'text::INTEGER' },
  );
  const sink = await open();
  await feed.change(`INSERT INTO t VALUES ('x', 'a', 1), (NULL, 'b', 2), ('7', 'c', 3)`);
  await sink.sync(signal);
  expect(receiver.accepted).toEqual(['7']);
  expect(feed.refused).toEqual([
    { reason: expect.stringContaining("'x'"), raw: '{"text":"x"}' },
    { reason: 'the body is NULL', raw: '{"text":null}' },
  ]);
  expect(feed.warnings).toEqual([expect.stringContaining('freshet.sink_rejects')]);
});

test('secrets reach neither errors nor the state directory', async () => {
  const { feed, receiver, open } = await setUp('n INTEGER', { axis: 'arrival' });
  const url = `${receiver.url.replace('//', '//me:hunter2@')}/hunter2`;
  const sink = await open({ url, body: `{key: 'hunter2', n: n}` });
  await arrive(feed, 0, 1);
  receiver.answer = () => {
    setImmediate(receiver.stop);
    return 401;
  };
  await expect(sink.sync(signal)).rejects.toThrow(/^the webhook did not answer \(ECONNREFUSED\)$/);
  expect(receiver.requests[0].headers.authorization).toBe(`Basic ${btoa('me:hunter2')}`);
  expect(await stateText(feed)).not.toContain('hunter2');
});

test('erased rows leave the state directory, and are not sent after an outage', async () => {
  const { feed, receiver, open } = await setUp('name VARCHAR, note VARCHAR', { key: ['name'] });
  const sink = await open();
  await feed.change(`INSERT INTO t VALUES ('marker', 'a', '1', 0), ('b', 'b', '2', 0)`);
  await sink.sync(signal);
  expect(await stateText(feed)).toContain('marker');
  await feed.edit(`DELETE FROM t WHERE name = 'marker'`);
  await sink.sync(signal);
  expect(await sink.forget()).toEqual([]);
  expect(await stateText(feed)).not.toContain('marker');
  expect(receiver.drain().remove).toEqual([{ name: 'marker' }]);

  await feed.change(`INSERT INTO t VALUES ('c', 'marker', '3', 0), ('d', 'd', '4', 0)`);
  const stop = new AbortController();
  receiver.answer = () => stop.abort() ?? 503;
  await expect(sink.sync(stop.signal)).rejects.toThrow();
  await feed.edit(`DELETE FROM t WHERE note = 'marker'`);
  expect(await sink.forget()).toEqual([expect.stringContaining('until its target takes their removal')]);
  expect(await stateText(feed)).not.toContain('marker');
  receiver.answer = () => 200;
  await sink.sync(signal);
  expect(receiver.drain()).toEqual({ upsert: [{ name: 'd', note: 'd' }], remove: [{ name: 'c' }] });
});

test('the state directory stays small over many syncs', async () => {
  const { feed, open } = await setUp('n INTEGER', { key: ['n'] });
  const sink = await open();
  for (let n = 0; n < 20; n++) {
    await feed.change(`INSERT INTO t VALUES (${n}, '${n}', 0)`);
    await sink.sync(signal);
  }
  expect(filesUnder(join(feed.folder, 'state')).length).toBeLessThan(8);
});

test('mistakes are named together', async () => {
  const feed = await TableFeed.create('n INTEGER');
  const check = (body, key) => {
    const options = sinkConnectors.webhook.options.parse({ url: 'http://127.0.0.1/', body });
    return checkSink(feed.sql, { connector: 'webhook', options, key }, feed);
  };
  expect(await check('{text: n}', ['n'])).toEqual([]);
  expect(await check('{text: m}', ['m'])).toMatchObject([
    { message: expect.stringMatching(/^body is not valid.*"m"/) },
    { message: 'key names "m", which is not a column' },
  ]);
  expect(await check('sum(n)')).toHaveLength(1);
});

test('a window that closed and expired in silence is not removed after a restart', async () => {
  const shape = { axis: 'window', key: ['w'], closedThrough: 0 };
  const { feed, receiver, open } = await setUp('w INTEGER', shape, {}, { emit: 'changes' });
  const sink = await open();
  await feed.change(`INSERT INTO t VALUES (10, 'a', 10)`);
  await sink.sync(signal);
  feed.closedThrough = 50;
  await sink.sync(signal);
  await feed.expireThrough(sink.deliveredThrough);
  await (await open()).sync(signal);
  expect(receiver.drain()).toEqual({ upsert: [{ w: 10 }], remove: [] });
});
