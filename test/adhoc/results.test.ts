import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check } from '../../src/index.ts';
import { plainDuckDB, project } from '../engine/project.ts';
import { folder } from '../project/folder.ts';
import { failure } from './site.ts';

const pipeline = `
SET TimeZone = 'Europe/Paris';
CREATE MACRO twice(x) AS x * 2;
CREATE STREAM hits (n INTEGER NOT NULL, page VARCHAR, ts TIMESTAMPTZ, WATERMARK FOR ts AS ts);
CREATE TABLE pages (page VARCHAR PRIMARY KEY, title VARCHAR);
CREATE VIEW ranked AS SELECT page FROM hits GROUP BY page ORDER BY sum(n) DESC;
CREATE VIEW minutes AS SELECT window_start, window_end, count(*) AS hits FROM TUMBLE(hits, ts, INTERVAL 1 MINUTE) GROUP BY ALL;
CREATE VIEW typed AS SELECT n, (n::HUGEINT << 100) + 1 AS huge, to_microseconds(n) AS span, (n, page) AS pair,
  union_value(k := n)::UNION(k INTEGER, t VARCHAR) AS either, MAP {page: [n / 0]} AS nested, page::VARIANT AS anything,
  page::BLOB AS bytes, ts::TIMESTAMP::TIMESTAMP_NS AS nanos, NULL AS nothing FROM hits WHERE n < 4;
CREATE QUERY top_two(least INTEGER) AS FROM above($least + 1) ORDER BY n DESC LIMIT 2;
CREATE QUERY above(least INTEGER, page VARCHAR DEFAULT '/1') AS SELECT n, n - $least FROM hits WHERE n > $least AND page = $page;
CREATE QUERY last_minute() AS FROM LAST_WINDOW(minutes);
CREATE QUERY clock(since TIMESTAMPTZ DEFAULT now()) AS SELECT $since AS since, watermark('hits') AS mark;
`;

const hit = (n) => ({ n, page: `/${n % 3}`, ts: new Date(Date.UTC(2026, 4, 31, 23, 50, n * 10)).toISOString() });
const hits = Array.from({ length: 30 }, (_, n) => hit(n));

/** Its rows lie in two history files and in the log. */
async function filled(options) {
  const site = await project(pipeline, options);
  for (const from of [0, 10, 20]) {
    if (from > 0) await site.flush();
    await site.freshet.push('hits', hits.slice(from, from + 10));
  }
  await site.freshet.push('pages', [
    { page: '/1', title: 'Old' },
    { page: '/1', title: 'One' },
  ]);
  return site;
}

test('results equal reads in the process, and plain DuckDB', async () => {
  // DuckDB's readers take these characters for patterns, and it resolves links.
  const home = folder('');
  mkdirSync(join(home, "it's [a] *"));
  symlinkSync(join(home, "it's [a] *"), join(home, 'link [b]'));
  const site = await filled({ data: join(home, 'link [b]', 'data') });
  for (const name of ['hits', 'pages', 'ranked', 'minutes', 'typed', 'last_minute', 'clock', 'freshet.rejects']) {
    const order = name === 'minutes' ? 'ORDER BY window_start' : '';
    const [asked, read] = [await site.freshet.query(`FROM ${name} ${order}`), await site.freshet.read(name)];
    expect([asked.columns, asked.json], name).toEqual([read.columns, read.json]);
  }

  const plain = await plainDuckDB();
  await plain(`SET TimeZone = 'Europe/Paris'; CREATE MACRO twice(x) AS x * 2;
    CREATE TABLE hits AS FROM (VALUES ${hits.map(({ n, page, ts }) => `(${n}, '${page}', TIMESTAMPTZ '${ts}')`)}) t(n, page, ts);
    CREATE TABLE pages AS SELECT '/1' AS page, 'One' AS title`);
  for (const sql of [
    'SELECT title, sum(twice(n))::INTEGER AS n FROM hits LEFT JOIN pages USING (page) GROUP BY ALL ORDER BY ALL',
    "SELECT n, ts::VARCHAR AS local FROM hits WHERE ts BETWEEN '2026-06-01 01:51:30' AND '2026-06-01 01:53:30'",
    'WITH RECURSIVE hits AS (SELECT max(n) AS n FROM pages, range(3) t(n) UNION SELECT n + 1 FROM hits WHERE n < 4) SELECT n::INTEGER AS n FROM hits',
    "FROM (PIVOT (SELECT page, n FROM hits) ON page IN ('/0', '/1') USING max(n))",
    'SELECT column_name, column_type FROM (DESCRIBE hits)',
  ])
    expect(await site.query(sql), sql).toEqual(await plain(sql));

  for (let n = 30; n < 33; n++) {
    await site.freshet.push('hits', [hit(n)]);
    const counts = 'SELECT (SELECT count(*) FROM hits) AS stream, sum(hits) AS view FROM minutes';
    expect(await site.query(counts)).toEqual([{ stream: n + 1, view: n + 1 }]);
  }

  expect(await site.edit(pipeline.replace('x * 2', 'x * 3'))).toEqual([]);
  expect(await site.query('SELECT twice(1) AS n')).toEqual([{ n: 3 }]);
});

test('SQL and queries read named queries', async () => {
  const { freshet, query, read } = await filled();
  const { rows } = await freshet.read('above', { parameters: { least: '20' } });
  expect(rows.map(({ n }) => n)).toEqual([22, 25, 28]);
  for (const sql of [
    'FROM above(20)',
    "FROM Above(PAGE := '/1', least := twice(10))",
    'WITH hits AS (SELECT 1), above AS (SELECT 2) FROM above(20)',
  ])
    expect(await query(sql), sql).toEqual(rows);
  expect((await freshet.query('FROM above', { parameters: { LEAST: '20' } })).rows).toEqual(rows);
  expect((await freshet.read('top_two', { parameters: { least: '0' } })).rows.map(({ n }) => n)).toEqual([28, 25]);
  expect(
    await query(`SELECT a.m, title, top_two.n FROM clock, above(27, '/2') a(m), pages, top_two(25) ORDER BY ALL`),
  ).toEqual([{ m: 29, title: 'One', n: 28 }]);
  expect(await query('FROM clock(since := now())')).toEqual(await read('clock'));
  expect(await query('WITH clock AS (SELECT 1 AS n) FROM clock')).toEqual([{ n: 1 }]);

  for (const [sql, message, place] of [
    ['FROM above', '"above" needs the parameter "least" (INTEGER)', 'above'],
    ['FROM above(last := 1)', '"above" has no parameter "last"', '1'],
    ["FROM above(1, '', 3)", 'too many arguments to "above"', '3'],
    ['FROM above(1, least := 2)', 'the parameter "least" of "above" is given twice', '2'],
    ["FROM above('x')", 'the parameter "least" of "above" must be a constant INTEGER', "'x'"],
    ['FROM hits, above(n)', 'the parameter "least" of "above" must be a constant INTEGER', 'n'],
    ['FROM LAST_WINDOW(clock)', 'LAST_WINDOW needs a view, and "clock" is a query', 'clock'],
  ]) {
    const error = await failure(freshet.query(sql));
    expect([error.message, sql.slice(error.position.start, error.position.end)]).toEqual([message, place]);
  }
  expect(await failure(freshet.query('FROM above(1)', { parameters: { pag: '' } }))).toMatchObject({
    fault: 'usage',
    hint: 'did you mean "page"?',
  });
});

test('a circle of queries, or a broken one, is reported once', async () => {
  const { diagnostics } = await check(
    folder(`CREATE QUERY a() AS FROM b(); CREATE QUERY b() AS FROM a;
      CREATE QUERY c() AS FROM d(); CREATE QUERY d() AS SELECT nope;
      CREATE QUERY e() AS WITH e AS (SELECT 1), f AS (SELECT 2) FROM e, f; CREATE QUERY f() AS FROM e;`),
  );
  expect(diagnostics.map(({ message }) => message)).toEqual([
    'queries read each other in a circle: b -> a -> b',
    'unknown column "nope"',
  ]);
});

test('errors say what is wrong, what to do, and where', async () => {
  const { freshet } = await filled();
  for (const [sql, message, hint, position] of [
    ["SELECT 'é😀',\n  pag FROM hits", /unknown column "pag"/, /"page"/, { line: 2, column: 3, start: 16, end: 19 }],
    ["SELECT 'é' FROM hits WHERE WHERE", /syntax error/, /keyword/, { start: 27, end: 32 }],
    ['FROM hitz', /unknown stream, table or view "hitz"/, /"hits"/, { start: 5, end: 9 }],
    ['SELECT page, page::INTEGER FROM hits', /could not convert string '\/0'/, /TRY/, { start: 13, end: 17 }],
    ['SELECT sum(n), sum(page) FROM hits', /"sum" does not take \(VARCHAR\)/, /cast/, { start: 15, end: 18 }],
    ["SELECT 'a\0b'", /NUL/, /chr\(0\)/, { start: 9 }],
  ]) {
    const error = await failure(freshet.query(sql));
    expect(error, sql).toMatchObject({ fault: 'invalid', position });
    expect([error.message, error.hint]).toEqual([expect.stringMatching(message), expect.stringMatching(hint)]);
  }
  const late = "SELECT CASE WHEN i < 90000 THEN 1 ELSE error(repeat('x', 9999)) END AS n FROM range(99000) t(i)";
  expect((await failure(freshet.query(late))).message).toMatch(/^x{1000}\.*$/);
});
