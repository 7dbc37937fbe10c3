import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { VirtualClock } from '../../src/testing/virtual-clock.ts';
import { plainDuckDB, project } from './project.ts';
import { at, opened, sorted, sql } from './selecting.ts';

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
  const heights = await fc.sample(fc.noBias(fc.integer({ min: 0, max: 1e9 })), { seed: 5, numRuns: 6000 });
  const rows = heights.map((n, index) => ({ name: index % 2 ? 'a' : null, n, x: index >> 1 }));
  const { read } = await opened(rows);
  const duckdb = await plainDuckDB();
  await duckdb(
    `CREATE TABLE e AS SELECT unnest([${heights}]) AS n, unnest(range(6000)) // 2 AS x, unnest(range(6000)) % 2 AS odd`,
  );
  const m4 = (from, by) =>
    duckdb(`SELECT DISTINCT ${by}::INTEGER AS odd, unnest([min(x), max(x), arg_min(x, (n, x)), arg_max(x, (n, x))])::DOUBLE AS x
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
