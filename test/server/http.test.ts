import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { beforeAll, expect, test } from 'vitest';
import { launch, urlOf } from '../cli/binary.ts';
import { call, events, live, ndjson, post } from './clients.ts';

const pipeline = `
CREATE STREAM readings (n INTEGER NOT NULL, note VARCHAR);
CREATE STREAM typed (big BIGINT, ratio DOUBLE, ts TIMESTAMPTZ);
CREATE STREAM requests (path VARCHAR, status INTEGER) WITH (format = 'access_log');
CREATE STREAM numbers (n INTEGER, parity INTEGER);
CREATE STREAM visits (page VARCHAR);
CREATE STREAM clicks (page VARCHAR);
CREATE TABLE owners (id INTEGER PRIMARY KEY, name VARCHAR);
CREATE VIEW visited AS SELECT page, count(*) AS hits FROM visits GROUP BY page;
CREATE VIEW clicked AS SELECT page, count(*) AS hits FROM clicks GROUP BY page;
CREATE QUERY clicks_on(page VARCHAR) AS SELECT count(*) AS hits FROM clicks WHERE page = $page;
CREATE QUERY echo(word VARCHAR, times INTEGER DEFAULT 1) AS SELECT repeat($word, $times) AS said;
`;

let url;
let api;
beforeAll(async () => {
  const directory = mkdtempSync(join(tmpdir(), 'freshet-'));
  writeFileSync(join(directory, 'pipeline.sql'), pipeline);
  const running = launch(directory, ['run', '--port', '0']);
  url = await urlOf(running);
  api = `${url}/api/v1`;
  return async () => {
    await running.stop('SIGKILL');
    rmSync(directory, { recursive: true });
  };
});

const rows = async (path) => (await call(`${api}/${path}`)).json.rows;

test('serves its health, its description and the built page', async () => {
  expect((await call(`${url}/healthz`)).status).toBe(200);
  const { relations } = (await call(`${api}/project`)).json;
  expect(relations).toContainEqual(expect.objectContaining({ name: 'visited', kind: 'view', key: ['page'] }));
  const page = await call(url);
  const script = await call(new URL(/<script[^>]* src="([^"]+)"/.exec(page.body)[1], url));
  expect(script.headers['content-type']).toMatch('javascript');
});

test('takes rows in each content type, and the next read shows them', async () => {
  const stream = `${api}/streams/readings`;
  const receipts = [
    await post(stream, '{"n":1}\n{"n":"many"}\n{"n":2,"note":"é"}'),
    await post(stream, '[{"n":3},\n {"n":4}]', 'application/json; charset=utf-8'),
    await post(stream, 'note,n\n"a,b",5\n', 'text/csv'),
    await post(stream, gzipSync('{"n":6}\n'), 'application/x-ndjson', { 'content-encoding': 'gzip' }),
    await post(stream, ''),
  ];
  expect(receipts.map(({ json }) => json.accepted)).toEqual([2, 2, 1, 1, 0]);
  expect(receipts[0].json).toMatchObject({ rejected: 1, errors: [{ reason: expect.stringContaining('many') }] });
  const notes = [null, 'é', null, null, 'a,b', null];
  expect(await rows('views/readings?order=n')).toEqual(notes.map((note, index) => ({ n: index + 1, note })));
  expect(await rows('views/freshet.rejects')).toMatchObject([{ stream: 'readings', raw: '{"n":"many"}' }]);
});

test('reads plain text in the declared format, and keeps the last row per key of a table', async () => {
  const line = '192.0.2.1 - - [01/Jan/2026:00:00:00 +0000] "GET /a HTTP/1.1" 404 12\n';
  await post(`${api}/streams/requests`, line, 'text/plain');
  expect(await rows('views/requests')).toEqual([{ path: '/a', status: 404 }]);
  await post(`${api}/streams/owners`, '{"id":1,"name":"old"}\n{"id":1,"name":"new"}');
  expect(await rows('views/OWNERS')).toEqual([{ id: 1, name: 'new' }]);
});

test('encodes times, long integers and NaN', async () => {
  await post(`${api}/streams/typed`, '{"big":9007199254740993,"ratio":"NaN","ts":"2026-01-01T01:00:05+01:00"}');
  expect((await call(`${api}/views/typed`)).json).toEqual({
    columns: [
      { name: 'big', type: 'BIGINT' },
      { name: 'ratio', type: 'DOUBLE' },
      { name: 'ts', type: 'TIMESTAMP WITH TIME ZONE' },
    ],
    rows: [{ big: '9007199254740993', ratio: null, ts: '2026-01-01T00:00:05.000Z' }],
  });
});

test('pages in order through next links, 10,000 rows at a time by default', async () => {
  const all = Array.from({ length: 10_050 }, (_, n) => ({ n, parity: n % 2 }));
  await post(`${api}/streams/numbers`, ndjson(all));
  const pagesOf = async (search) => {
    const pages = [];
    for (let link = `/api/v1/views/numbers${search}`; link;) {
      const { json } = await call(url + link);
      pages.push(json.rows);
      link = json.next;
    }
    return pages;
  };
  const plain = await pagesOf('');
  expect(plain.map((page) => page.length)).toEqual([10_000, 50]);
  expect(plain.flat()).toEqual(all);
  const ordered = await pagesOf('?order=-parity,n&limit=3350');
  expect(ordered).toHaveLength(3);
  expect(ordered.flat()).toEqual(all.toSorted((a, b) => b.parity - a.parity || a.n - b.n));
});

test('passes query parameters as values', async () => {
  const word = "'); DROP TABLE x; -- &é+";
  expect(await rows(`queries/echo?${new URLSearchParams({ word })}`)).toEqual([{ said: word }]);
  expect(await rows('queries/echo?word=a&times=3')).toEqual([{ said: 'aaa' }]);
});

test.each([
  ['views/absent', 404, 'absent'],
  ['views/echo', 404, 'is a query'],
  ['queries/visited', 404, 'is a view'],
  ['views/visited?limit=0', 400, 'limit'],
  ['views/visited?limit=1e3', 400, 'limit'],
  ['views/visited?order=absent', 400, 'absent'],
  ['views/visited?_after=nonsense', 400, ''],
  ['views/visited?page=a', 400, 'page'],
  ['views/%E0%A4', 400, 'url'],
  ['queries/echo', 400, 'word'],
  ['queries/echo?word=a&times=often', 400, 'often'],
  ['queries/echo?word=a&word=b', 400, 'more than once'],
  ['nowhere', 404, 'nowhere'],
])('GET %s is a problem with status %d, also as an event stream', async (path, status, cause) => {
  for (const accept of ['application/json', 'text/event-stream']) {
    if (path.includes('_after') && accept === 'text/event-stream') continue;
    const { headers, json } = await call(`${api}/${path}`, { headers: { accept } });
    expect(headers['content-type']).toMatch('application/problem+json');
    expect(json).toMatchObject({ status, detail: expect.stringContaining(cause) });
  }
});

test('refuses writes that it cannot place or read', async () => {
  const statusOf = async (name, ...rest) => (await post(`${api}/streams/${name}`, '{"page":"a"}', ...rest)).json.status;
  expect(await statusOf('absent')).toBe(404);
  expect(await statusOf('visited')).toBeOneOf([400, 404]);
  expect(await statusOf('visits', 'text/plain')).toBe(415);
  expect(await statusOf('visits', 'application/x-www-form-urlencoded')).toBe(415);
  expect(await statusOf('visits', 'application/json', { 'content-encoding': 'br' })).toBe(415);
});

test('sends a snapshot and then changes as server-sent events', async () => {
  await post(`${api}/streams/visits`, '{"page":"a"}');
  const { next, response } = await events(`${api}/views/visited`);
  expect(response.headers['content-type']).toMatch('text/event-stream');
  expect(await next()).toMatchObject({ event: 'snapshot', data: { key: ['page'], rows: [{ page: 'a', hits: 1 }] } });
  await post(`${api}/streams/visits`, '{"page":"a"}');
  expect(await next()).toEqual({ event: 'change', data: { upsert: [{ page: 'a', hits: 2 }], remove: [] } });
});

test('carries several subscriptions on one WebSocket, and outlives bad messages', async () => {
  const { send, next } = await live(url);
  for (const [message, id, status] of [
    ['{', null, 400],
    [{ subscribe: 'clicked' }, null, 400],
    [{ id: 7, subscribe: 'clicked', limt: 1 }, 7, 400],
    [{ id: 8, subscribe: 'absent' }, 8, 404],
  ]) {
    send(message);
    expect(await next()).toMatchObject({ id, event: 'error', data: { status } });
  }

  await post(`${api}/streams/clicks`, '{"page":"a"}');
  send({ id: 1, subscribe: 'clicked', parameters: {}, order: ['-hits'], limit: 1 });
  expect(await next()).toMatchObject({ id: 1, event: 'snapshot', data: { rows: [{ page: 'a', hits: 1 }] } });
  await post(`${api}/streams/clicks`, '{"page":"b"}\n{"page":"b"}');
  const overtaken = { upsert: [{ page: 'b', hits: 2 }], remove: [{ page: 'a' }] };
  expect(await next()).toEqual({ id: 1, event: 'change', ms: expect.any(Number), data: overtaken });

  send({ id: 1, unsubscribe: true });
  send({ id: 'b', subscribe: 'clicks_on', parameters: { page: 'b' } });
  expect(await next()).toMatchObject({ id: 'b', event: 'snapshot', data: { rows: [{ hits: 2 }] } });
  for (const hits of [3, 4]) {
    await post(`${api}/streams/clicks`, '{"page":"b"}');
    expect(await next()).toMatchObject({ id: 'b', event: 'change', data: { upsert: [{ hits }] } });
  }
});
