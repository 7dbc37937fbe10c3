import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { bulk, plainDuckDB, project } from '../engine/project.ts';

const sql = `CREATE STREAM e (n INTEGER, ts TIMESTAMPTZ, WATERMARK FOR ts AS ts);
  CREATE VIEW arrivals AS SELECT list(n) AS all_of FROM e;`;

test('compaction merges small files, and keeps their rows in order', async () => {
  const site = await project(sql);
  const pushed = [];
  for (let file = 0; file < 10; file++) {
    const rows = Array.from({ length: 20 }, (_, i) => ({ n: ((file * 20 + i) * 37) % 200 }));
    pushed.push(...rows.map(({ n }) => n));
    await site.freshet.push('e', file === 3 ? bulk(rows) : rows);
    if (file === 5) await site.read('arrivals');
    await site.flush();
  }
  await site.restart();
  const files = site.files('history/e').map((path) => join(site.data, path));
  expect(files).toHaveLength(3);
  const duckdb = await plainDuckDB();
  expect(
    (await duckdb(`SELECT n FROM read_parquet(${JSON.stringify(files).replaceAll('"', "'")})`)).map(({ n }) => n),
  ).toEqual(pushed);
  expect((await site.read('e')).map(({ n }) => n)).toEqual(pushed);
  expect(await site.read('arrivals')).toEqual([{ all_of: pushed }]);
});

test('a time filter skips the files outside it', async () => {
  const site = await project(sql);
  for (const month of [1, 3, 5]) {
    await site.freshet.push(
      'e',
      [1, 20].map((day) => ({ n: month, ts: new Date(Date.UTC(2026, month - 1, day)) })),
    );
    await site.flush();
  }
  await site.freshet.push('e', [{ n: 10, ts: '2026-03-02T00:00:00Z' }]);
  // A query that opens one of these fails.
  const [first, , last] = site.files('history/e');
  for (const path of [first, last]) writeFileSync(join(site.data, path), 'not Parquet');
  const total = async (from) => (await site.query(`SELECT sum(n) AS n FROM ${from}`))[0].n;

  await expect(total('e')).rejects.toThrow(basename(first));
  expect(await total("e WHERE ts >= '2026-03-01' AND ts < '2026-04-01'")).toBe(16);
  expect(await total("e AS x WHERE x.ts BETWEEN DATE '2026-03-02' AND now() - INTERVAL 2 MONTH")).toBe(13);
  expect(await total("TUMBLE(e, ts, INTERVAL 1 WEEK) WHERE window_start = '2026-02-23'")).toBe(3);
  expect(await total("HOP(e, ts, INTERVAL 1 DAY, INTERVAL 2 DAY) WHERE window_end = '2026-03-03'")).toBe(13);
});

test('a time filter skips no row that the query needs', async () => {
  const site = await project(`SET TimeZone = 'Asia/Tokyo';
    CREATE STREAM e (n INTEGER, ts TIMESTAMP, WATERMARK FOR ts AS ts); CREATE STREAM other (ts TIMESTAMPTZ);`);
  for (const [n, ts] of [
    [1, '2026-01-01 00:00'],
    [2, '2026-01-02 06:00'],
    [4, '2026-01-03 00:00'],
    [8, null],
  ]) {
    await site.freshet.push('e', [{ n, ts }]);
    await site.flush();
  }
  const total = async (from) => (await site.query(`SELECT sum(n) AS n FROM ${from}`))[0].n;
  expect(await total("e WHERE ts = TIMESTAMPTZ '2026-01-01 21:00:00Z'")).toBe(2);
  expect(await total("e WHERE ts > '2026-01-02 12:00' OR n = 1")).toBe(5);
  expect(await total('e WHERE ts IS NOT DISTINCT FROM NULL')).toBe(8);
  expect(
    await total("SESSION(e, ts, INTERVAL 2 DAY) WHERE ts > '2026-01-02 12:00' AND window_start = '2026-01-01'"),
  ).toBe(4);
  expect(
    await total("(SELECT e.n FROM e JOIN e AS later ON later.n = 2 * e.n WHERE later.ts > '2026-01-02 12:00')"),
  ).toBe(2);
  expect(await total("e WHERE n = 8 AND EXISTS (FROM e AS inner_e WHERE ts < '2026-01-02')")).toBe(8);
  expect(
    await total("e WHERE ts > '2026-01-02 12:00' AND EXISTS (FROM e AS i WHERE i.n = 1 AND e.ts > '2026-01-02 12:00')"),
  ).toBe(4);
});

test('a window function takes a relation that has nothing but the columns which it replaces', async () => {
  const site =
    await project(`${sql} CREATE VIEW hours AS SELECT window_start FROM TUMBLE(e, ts, INTERVAL 1 HOUR) GROUP BY ALL;
    CREATE VIEW days AS FROM TUMBLE(hours, window_start, INTERVAL 1 DAY);`);
  await site.freshet.push('e', [{ ts: '2026-01-01T10:30:00Z' }]);
  const day = [{ window_start: '2026-01-01T00:00:00.000Z', window_end: '2026-01-02T00:00:00.000Z' }];
  expect(await site.read('days')).toEqual(day);
  expect(await site.query('FROM TUMBLE(hours, window_start, INTERVAL 1 DAY)')).toEqual(day);
});

test('files that are large by their bytes are not merged', async () => {
  const site = await project('CREATE STREAM e (noise VARCHAR);');
  const noise = () => ({ noise: randomBytes(1 << 15).toString('base64') });
  for (let file = 0; file < 8; file++) {
    await site.freshet.push('e', Array.from({ length: 64 }, noise));
    await site.flush();
  }
  await site.restart();
  await site.freshet.settle();
  expect(site.files('history/e')).toHaveLength(8);
});
