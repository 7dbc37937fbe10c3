import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { VirtualClock } from '../../src/testing/virtual-clock.ts';
import { plainDuckDB, project } from './project.ts';

const sql = `
SET TimeZone = 'Europe/Paris';
CREATE STREAM e (name VARCHAR, path VARCHAR, n INTEGER, x DOUBLE, ts TIMESTAMPTZ, WATERMARK FOR ts AS ts);
CREATE VIEW odd AS SELECT name, n AS m, ts FROM e WHERE n % 2 = 1;
CREATE VIEW totals AS SELECT name, count(*) AS rows, sum(n) AS total, max(ts) AS ts FROM e GROUP BY name;
CREATE VIEW minutes WITH (retention = '20 minutes') AS
SELECT window_start, window_end, name, count(*) AS rows FROM TUMBLE(e, ts, INTERVAL 1 MINUTE) GROUP BY ALL;
CREATE VIEW days AS SELECT ts::DATE AS day, count(*) AS rows FROM e GROUP BY day;
CREATE QUERY counted(since TIMESTAMPTZ, until TIMESTAMPTZ DEFAULT 'infinity') AS
SELECT name, count(*) AS rows FROM e WHERE ts >= $since AND ts < $until GROUP BY name ORDER BY name;
CREATE QUERY summed(since TIMESTAMPTZ, until TIMESTAMPTZ DEFAULT 'infinity') AS
SELECT name, sum(rows) AS rows FROM minutes WHERE window_start >= $since AND window_start < $until GROUP BY name;`;

const start = Date.parse('2026-06-01T00:00:00Z');
const at = (seconds) => new Date(start + seconds * 1000).toISOString();

async function opened(rows) {
  const clock = new VirtualClock(at(0));
  const { freshet } = await project(sql, { clock });
  if (rows) await freshet.push('e', rows);
  const read = async (name, options) => (await freshet.read(name, options)).rows;
  return { freshet, clock, read };
}

/** A subscriber's rows, in the order of their keys. */
async function follow(freshet, name, options) {
  const held = { key: [], rows: new Map(), snapshots: 0, events: [] };
  const idOf = (row) => JSON.stringify(held.key.map((column) => row[column]));
  await freshet.subscribe(name, options, (event) => {
    const data = JSON.parse(event.json);
    held.events.push(event);
    if (event.event === 'snapshot')
      Object.assign(held, { key: data.key, rows: new Map(), snapshots: held.snapshots + 1 });
    for (const key of data.remove ?? []) held.rows.delete(idOf(key));
    for (const row of data.rows ?? data.upsert) held.rows.set(idOf(row), row);
  });
  return held;
}

const sorted = (rows) => [...rows].map(({ _id, ...row }) => JSON.stringify(row)).sort();

describe('a search', () => {
  const rows = [
    { name: 'Wren', path: '/a/100%', n: 1, ts: at(-3) },
    { name: 'robin', path: 'http://x/wren one', n: 2, ts: at(-2) },
    { name: null, path: "/it's (a.b)", n: 3, ts: at(-1) },
  ];
  test('finds words, patterns and columns, and takes other characters as they are', async () => {
    const { read } = await opened(rows);
    const cases = {
      WREN: [1, 2],
      'name:wren': [1],
      '-name:wren': [2, 3],
      'wren one': [2],
      '"one wren"': [],
      'path:"wren one"': [2],
      'r*n -w*n*e': [1],
      'http://x': [2],
      '%': [1],
      "'s (*.b)": [3],
      'a*.': [3],
      '2026': [],
      'ts:2026': [1, 2, 3],
      '': [1, 2, 3],
    };
    for (const [search, expected] of Object.entries(cases))
      expect([search, (await read('e', { search })).map(({ n }) => n)]).toEqual([search, expected]);
    expect(await read('e', { search: 'wren', columns: ['name'] })).toEqual([{ name: 'Wren' }]);
  });

  test('mistakes name their cause', async () => {
    const { read } = await opened(rows);
    const refused = (options, message) => expect(read('e', options)).rejects.toThrow(message);
    await refused({ where: { nam: 'x' } }, '"e" has no column "nam" to filter by');
    await refused({ where: { n: '1.5' } }, 'the value of "n" must be INTEGER');
    await refused({ range: { column: 'n', lastMs: 5 } }, 'needs a column of times');
    await refused({ range: { column: 'ts', since: '2026-06-01 00:00' } }, 'must be a time with its zone');
    await refused({ summary: { kind: 'bins', x: 'name', bins: 5 } }, 'needs a column of numbers');
    await refused({ search: 'a '.repeat(33) }, 'at most 32 words');
  });
});

test('a range holds the windows and days that it touches, and feeds a query', async () => {
  const { read } = await opened([-7300, -150, -90, -30].map((second) => ({ name: 'a', n: second, ts: at(second) })));
  const range = { since: at(-90), until: at(-60) };
  expect((await read('e', { range: { column: 'ts', ...range } })).map(({ n }) => n)).toEqual([-90]);
  for (const column of ['window_start', 'window_end'])
    expect(await read('minutes', { range: { column, ...range } })).toMatchObject([{ window_start: at(-120) }]);
  expect(await read('days', { range: { column: 'day', ...range } })).toEqual([{ day: '2026-06-01', rows: 3 }]);
  expect(await read('counted', { range: { lastMs: 100_000 } })).toEqual([{ name: 'a', rows: 2 }]);
  expect(await read('counted', { range: {} })).toEqual([{ name: 'a', rows: 4 }]);
});

test('a live range over an old log ends at its newest row, also after a restart', async () => {
  const clock = new VirtualClock(at(0));
  const old = await project(sql, { clock });
  await old.freshet.push(
    'e',
    ['00:00', '00:50', '01:00'].map((time, n) => ({ n, ts: `1995-08-01T${time}:00Z` })),
  );
  for (const turn of [0, 1]) {
    clock.advance(3_600_000);
    const { rows } = await old.freshet.read('e', { range: { column: 'ts', lastMs: 900_000 } });
    expect([turn, rows.map(({ n }) => n)]).toEqual([turn, [1, 2]]);
    expect(old.freshet.describe().relations[1].present).toBe('1995-08-01T01:00:00.000Z');
    await old.restart();
  }
});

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

test('bins have round edges and count each row once', async () => {
  const { read } = await opened([0.1, 0.2, 0.3, 0.3, 0.75, null].map((x, n) => ({ x, n: n * 3 })));
  const bins = async (summary) => (await read('e', { summary: { kind: 'bins', ...summary } })).map(Object.values);
  expect(await bins({ x: 'x', bins: 8 })).toEqual([
    [0.1, 0.2, 1],
    [0.2, 0.3, 1],
    [0.3, 0.4, 2],
    [0.7, 0.8, 1],
  ]);
  expect(await bins({ x: 'x', bins: 2, weight: 'n' })).toEqual([
    [0, 0.5, 18],
    [0.5, 1, 12],
  ]);
  expect((await bins({ x: 'n', bins: 100 }))[1]).toEqual([3, 4, 1]);
  expect(await read('e', { where: { n: '3' }, summary: { kind: 'bins', x: 'x', bins: 10 } })).toMatchObject([
    { count: 1 },
  ]);
});

test('bins of huge numbers that are close together keep their rows', async () => {
  const { read } = await opened([0, 2, 4, 6].map((more) => ({ x: 9e15 + more })));
  const bins = await read('e', { summary: { kind: 'bins', x: 'x', bins: 30 } });
  expect(bins.map(({ low, high, count }) => [Number(high) > Number(low), count])).toEqual([[true, 4]]);
});

test('a thinned series keeps the extremes of each pixel, and counts what it leaves out', async () => {
  const heights = await fc.sample(fc.integer({ min: 0, max: 1e9 }), { seed: 5, numRuns: 6000, unbiased: true });
  const rows = heights.map((n, index) => ({ name: index % 2 ? 'a' : null, n, x: index >> 1 }));
  const { read } = await opened(rows);
  const duckdb = await plainDuckDB();
  await duckdb(
    `CREATE TABLE e AS SELECT unnest([${heights}]) AS n, unnest(range(6000)) // 2 AS x, unnest(range(6000)) % 2 AS odd`,
  );
  const m4 = (from, by) =>
    duckdb(`SELECT DISTINCT ${by}::INTEGER AS odd, unnest([min(x), max(x), arg_min(x, n), arg_max(x, n)])::DOUBLE AS x
      FROM ${from} GROUP BY x // 64, ${by}`);
  const summary = { kind: 'thinned', x: 'x', y: ['n'], by: 'name', pixels: 50 };

  const lines = await read('e', { summary });
  expect(sorted(lines.map(({ name, x }) => ({ odd: name ? 1 : 0, x })))).toEqual(sorted(await m4('e', 'odd')));
  expect(lines.reduce((sum, { _skipped }) => sum + 1 + _skipped, 0)).toBe(6000);

  const stack = await read('e', { summary: { ...summary, stacked: true } });
  const kept = (await m4('(SELECT x, sum(n) AS n, 0 AS one FROM e GROUP BY x)', 'one')).map(({ x }) => x);
  expect(stack.map(({ x }) => x)).toEqual(kept.sort((a, b) => a - b).flatMap((x) => [x, x]));
  expect(stack.reduce((sum, { _skipped }) => sum + 1 + _skipped, 0)).toBe(6000);
});

test('a thinned series can keep its largest categories, and sum the others', async () => {
  const most = 2 ** 31 - 1;
  const amounts = { a: [most, most], b: [5, 6], c: [9, null], d: [1, 2] };
  const { read } = await opened(Object.entries(amounts).flatMap(([name, ns]) => ns.map((n, x) => ({ name, n, x }))));
  const shown = async (stacked, top) => {
    const rows = await read('e', {
      summary: { kind: 'thinned', x: 'x', y: ['n'], by: 'name', stacked, pixels: 9, top },
    });
    return rows.map(({ name, x, n, _rest, _others }) => [_rest ? 'rest' : name, x, n, _others].join()).sort();
  };
  const first = [`a,0,${most},0`, `a,1,${most},2`];
  expect(await shown(true, { count: 2, additive: true })).toEqual([
    ...first,
    'b,0,5,0',
    'b,1,6,2',
    'rest,0,10,0',
    'rest,1,2,0',
  ]);
  expect(await shown(false, { count: 2 })).toEqual([...first, 'c,0,9,0', 'c,1,,2']);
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
  const steps = await fc.sample(fc.tuple(fc.nat(300), fc.array(row, { maxLength: 6 })), {
    seed: 3,
    numRuns: 14,
    unbiased: true,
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

test('a query over views gives each range its own rows', async () => {
  const { read } = await opened([-30, -90, -100, -150].map((seconds) => ({ name: 'a', ts: at(seconds) })));
  const counts = [];
  for (const [since, until] of [[-60, 0], [-120, -60], [-180, 0], [-120]])
    counts.push(
      (await read('summed', { range: { since: at(since), until: until === undefined ? undefined : at(until) } }))[0]
        .rows,
    );
  expect(counts).toEqual([1, 2, 4, 3]);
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

test('a range may size the windows of a query, and be an argument of another', async () => {
  const { freshet } = await project(`${sql}
    CREATE QUERY stepped(since TIMESTAMPTZ DEFAULT '2026-01-01', until TIMESTAMPTZ DEFAULT '2026-01-02') AS
    SELECT count(*) AS rows
    FROM TUMBLE(odd, ts, if($until - $since > INTERVAL 1 HOUR, INTERVAL 1 HOUR, INTERVAL 1 MINUTE))
    GROUP BY window_start ORDER BY window_start;
    CREATE QUERY passed(since TIMESTAMPTZ DEFAULT '2026-01-01', until TIMESTAMPTZ DEFAULT '2026-01-02') AS
    FROM stepped($since, $until);
    CREATE QUERY after(second INTEGER) AS SELECT count(*) AS rows FROM odd WHERE epoch(ts) >= $second;
    CREATE QUERY unix(since TIMESTAMPTZ DEFAULT '2026-01-01') AS FROM after(epoch($since));`);
  await freshet.push(
    'e',
    [-150, -100, -90].map((second) => ({ n: 1, ts: at(second) })),
  );
  const counts = async (name, since) =>
    (await freshet.read(name, { range: { since: at(since), until: at(0) } })).rows.map(({ rows }) => rows);
  for (const name of ['stepped', 'passed']) {
    expect(await counts(name, -600)).toEqual([1, 2]);
    expect(await counts(name, -7200)).toEqual([3]);
  }
  expect(await counts('unix', -120)).toEqual([2]);
});
