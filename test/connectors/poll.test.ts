import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { VirtualClock } from '../../src/testing/virtual-clock.ts';
import { Host, until } from './host.ts';
import { webServer } from './peers.ts';

/** Pauses take no time, and are kept. */
function hastyClock() {
  const pauses = [];
  return { pauses, now: () => 0, sleep: async (ms) => void pauses.push(ms) };
}

async function rig(connector, answer, settings = {}, options = {}) {
  const site = await webServer(answer);
  const clock = hastyClock();
  const url = site.url + (options.url ?? '');
  const host = new Host(connector, { ...options, url }, { clock, ...settings });
  const poll = (body) => {
    site.answer = typeof body === 'function' ? body : () => body;
    return host.once();
  };
  return { site, host, clock, poll };
}

const status =
  (code, headers = {}) =>
  (_, response) =>
    void response.writeHead(code, headers).end();

describe('poll', () => {
  test('a stream gets the records that differ from the last reply, with their numbers intact', async () => {
    const { host, poll } = await rig('poll', null, { format: { records: '/a~1b/0' } });
    const [a, b, c] = ['{"n":9007199254740993}', '{"n":9007199254740992}', '{"n":1.50}'];
    for (const records of [[a, b], [b, a], [], [a, c, c], [a, c, b]]) await poll(`{"a/b": [[${records}]]}`);
    expect(host.lines).toEqual([a, b, c, c, b]);
  });

  test('it asks at its pace, conditionally, also after a restart', async () => {
    const clock = new VirtualClock();
    const answer = (request, response) => {
      if (request.headers['if-none-match'] === '"1"') return status(304)(request, response);
      response.setHeader('etag', '"1"').setHeader('content-encoding', 'gzip');
      return gzipSync('{"n":1}\n{"n":2}\n');
    };
    const { host, site } = await rig('poll', answer, { clock }, { every: '35s' });
    await host.once();
    await host.start();
    await until(() => expect(clock.sleeping).toBe(1));
    clock.advance(34_999);
    expect(clock.sleeping).toBe(1);
    clock.advance(1);
    await until(() =>
      expect(site.requests.map(({ headers }) => headers['if-none-match'])).toEqual([undefined, '"1"', '"1"']),
    );
    await host.has([1, 2]);
  });

  test('a date is a condition only if a change within its second cannot be missed', async () => {
    const { site, poll } = await rig('poll');
    const date = 'Thu, 01 Jan 2026 00:00:09 GMT';
    const earlier = date.replace(':09', ':08');
    for (const modified of [date, earlier, earlier]) {
      await poll((_, response) => response.setHeader('date', date).setHeader('last-modified', modified) && []);
    }
    expect(site.requests.map(({ headers }) => headers['if-modified-since'])).toEqual([undefined, undefined, earlier]);
  });

  test('it waits as long as Retry-After asks', async () => {
    const { host, clock, poll } = await rig('poll');
    const answers = [
      status(429, { 'retry-after': '7' }),
      status(503, { date: 'Thu, 01 Jan 2026 00:00:00 GMT', 'retry-after': 'Thu, 01 Jan 2026 00:01:00 GMT' }),
      status(500),
      () => [{ n: 1 }],
    ];
    await poll((request, response) => answers.shift()(request, response));
    expect(clock.pauses).toEqual([7000, 60_000, 1000]);
    await host.has([1]);
  });

  const cutOff = (_, response) =>
    void response.writeHead(200, { 'content-length': 99 }).write('{"list":[]}', () => response.destroy());
  test.each([
    ['an error status', status(404), /HTTP 404 Not Found/],
    ['an error page', '<!DOCTYPE html><h1>Down</h1>', /a web page/],
    ['an error in JSON', { error: 'quota' }, /no records at "\/list"/],
    ['null records', { list: null }, /no records/],
    ['an empty body', '', /empty/],
    ['half a document', '{"list":[{"n":1},{"n', /ends before/],
    ['half a gzip stream', gzipSync('{"list":[]}').subarray(0, -4), /cut off/],
    ['a broken connection', cutOff, /cut off/],
    ['a loop of redirects', status(302, { location: '/' }), /redirects more than 5/],
  ])('%s leaves a mirror as it is', async (_, answer, message) => {
    const { host, poll } = await rig('poll', null, { kind: 'table', format: { records: '/list' } });
    await poll({ list: [{ n: 1 }, { n: 2 }] });
    await expect(poll(answer)).rejects.toThrow(message);
    await poll({ list: [{ n: 1 }, { n: 2 }] });
    await poll({ list: [{ n: 2 }] });
    await poll({ list: [] });
    expect(host.batches.map(({ text }) => text)).toEqual(['{"n":1}\n{"n":2}\n', '{"n":2}\n', '']);
  });

  test('a reply that stalls times out', async () => {
    const { host } = await rig('poll', (_, response) => void response.write('['), {}, { timeout: '20ms' });
    await expect(host.once()).rejects.toThrow(/no whole reply came in 0.02 s/);
  });

  test('headers go only to the named server, and no secret is stored or shown', async () => {
    const other = await webServer(() => [{ n: 1 }]);
    const options = { url: '/hunter2?key=typed-in', headers: 'X-Key: hunter2' };
    const { host, site, poll } = await rig('poll', null, { secret: 'hunter2' }, options);
    await poll(status(307, { location: other.url }));
    expect([site, other].map(({ requests }) => requests[0].headers['x-key'])).toEqual(['hunter2', undefined]);
    const error = await poll(status(500)).catch(({ message }) => message);
    expect(error).toContain('/***');
    expect(JSON.stringify([error, host.position, host.batches, host.logged, host.status])).not.toMatch(/hunter2|typed/);
  });
});

describe('gbfs', () => {
  const text = (fr, en) => [
    { text: fr, language: 'fr' },
    { text: en, language: 'en-GB' },
  ];
  const system = (data) => (request) =>
    request.url === '/' ? { data: { feeds: [{ name: 'vehicle_status', url: '/vehicles' }] } } : data;

  test("version 3 gives version 2.3's names and plain text", async () => {
    const columns = { bike_id: 'VARCHAR', last_reported: 'BIGINT' };
    const { host, poll } = await rig('gbfs', null, { columns }, { feed: 'free_bike_status', language: 'en' });
    const vehicle = { vehicle_id: 'a', name: text('Gare', 'Station'), last_reported: '2026-01-01T01:00:00.5+01:00' };
    await poll(system({ data: { vehicles: [vehicle, { name: text('Pont', '') }] } }));
    expect(host.rows).toMatchObject([
      { bike_id: 'a', name: 'Station', last_reported: 1_767_225_600 },
      { name: 'Pont' },
    ]);
  });

  test("the feed's time fills last_updated, and does not make a record new", async () => {
    const { host, poll } = await rig('gbfs', null, { columns: { n: 'INTEGER', last_updated: 'TIMESTAMPTZ' } });
    await poll({ last_updated: 10, data: { stations: [{ n: 1 }] } });
    await poll({ last_updated: 20, data: { stations: [{ n: 1 }, { n: 2 }] } });
    expect(host.rows).toEqual([
      { n: 1, last_updated: 10 },
      { n: 2, last_updated: 20 },
    ]);
  });

  test('a missing feed, or a feed without records, is an error', async () => {
    const { host, poll } = await rig('gbfs', null, { kind: 'table' }, { feed: 'station_status' });
    await expect(poll(system({}))).rejects.toMatchObject({ hint: "Set 'feed' to one of free_bike_status." });
    await expect(poll({ data: {} })).rejects.toThrow(/no list of records/);
    await expect(poll([])).rejects.toThrow(/not GBFS/);
    expect(host.batches).toEqual([]);
  });
});
