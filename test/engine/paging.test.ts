import { expect, test } from 'vitest';
import { VirtualClock } from '../../src/testing/virtual-clock.ts';
import { project } from './project.ts';

const sql = `
CREATE STREAM hits (n INTEGER, page VARCHAR, ms INTEGER);
CREATE TABLE owners (page VARCHAR PRIMARY KEY, score INTEGER);
CREATE VIEW slow AS SELECT n, ms FROM hits WHERE ms > 0;
CREATE VIEW totals AS SELECT page, sum(ms) AS total FROM hits GROUP BY page;
CREATE VIEW ranked AS SELECT page, sum(ms) AS total FROM hits GROUP BY page ORDER BY total DESC;
CREATE VIEW latest AS SELECT DISTINCT ON (page) page, n FROM hits ORDER BY page, n DESC;
CREATE VIEW joined AS SELECT n, score FROM hits JOIN owners USING (page);
CREATE QUERY busiest() AS SELECT page, sum(ms) AS total FROM hits GROUP BY page ORDER BY total DESC, page;
`;

async function walk(site, name, options, between = async () => {}) {
  const rows = [];
  for (let after; ;) {
    const page = await site.freshet.read(name, { ...options, after });
    rows.push(...page.rows);
    after = page.next;
    if (!after || rows.length > 500) return rows;
    await between();
  }
}

test('no row is skipped or repeated while rows are added and changed', async () => {
  const site = await project(sql);
  let n = 0;
  const hit = (page, ms) => ({ n: n++, page, ms });
  const pages = Array.from({ length: 20 }, (_, index) => `p${index}`);
  await site.freshet.push(
    'hits',
    pages.map((page, index) => hit(page, index % 5 || null)),
  );
  await site.freshet.push(
    'owners',
    pages.map((page, score) => ({ page, score })),
  );
  // Old keys move to both ends of each order, and a new one comes first.
  const churn = async () => {
    const [up, down] = [pages[n % 20], pages[(n * 7 + 3) % 20]];
    await site.freshet.push('hits', [hit(up, 1000 * n), hit(down, -1000 * n), hit(`a${n}`, 1)]);
    await site.freshet.push('owners', [
      { page: up, score: n },
      { page: down, score: -n },
    ]);
  };
  for (const [name, id, order] of [
    ['hits', 'n', []],
    ['hits', 'n', ['-_id']],
    ['hits', 'n', ['-ms', 'page']],
    ['slow', 'n', ['ms']],
    ['owners', 'page', []],
    ['owners', 'page', ['-score']],
    ['totals', 'page', []],
    ['totals', 'page', ['-page', 'total']],
    ['totals', 'page', ['total']],
    ['ranked', 'page', []],
    ['ranked', 'page', ['page']],
    ['latest', 'page', []],
    ['latest', 'page', ['-n']],
    ['joined', 'n', []],
    ['joined', 'n', ['score']],
    ['busiest', 'page', []],
    ['busiest', 'page', ['total']],
  ]) {
    const before = (await site.freshet.read(name, { order })).rows.map((row) => row[id]);
    const limit = Math.max(7, Math.ceil(before.length / 3));
    const seen = (await walk(site, name, { order, limit }, churn)).map((row) => row[id]);
    expect(new Set(seen).size, `${name} by ${order}`).toBe(seen.length);
    expect(
      seen.filter((key) => before.includes(key)),
      `${name} by ${order}`,
    ).toEqual(before);
  }
});

test('pages end between any two values of a type, in both directions', async () => {
  const values = {
    DOUBLE: ['NaN', 'Infinity', '-Infinity', 0.1 + 0.2, 0.3, '-0.0', 0, 5e-324],
    FLOAT: [0.1, 0.7, 'NaN'],
    HUGEINT: ['170141183460469231731687303715884105727', '9007199254740993', '9007199254740992'],
    'DECIMAL(38, 20)': ['0.10000000000000000001', '0.1'],
    VARCHAR: ['', "'", 'a\u0000b', '\u0002', 'é', 'NULL', 'x'.repeat(5000)],
    TIMESTAMPTZ: [
      '2025-10-26T00:30:00.000001Z',
      '2025-10-26T01:30:00Z',
      '2025-10-26T00:30:00Z',
      '1500-01-01T00:00:00Z',
    ],
    BOOLEAN: [true, false],
    "ENUM('z', 'a')": ['a', 'z'],
    'INTEGER[]': [[1, null], [1], []],
  };
  const streams = Object.keys(values).map((type, index) => `CREATE STREAM s${index} (n INTEGER, v ${type});`);
  const site = await project(`SET TimeZone = 'Europe/Paris'; ${streams.join('\n')}`);
  for (const [index, list] of Object.values(values).entries()) {
    const rows = [null, ...list, list[0], null].map((v, n) => ({ n, v }));
    expect(await site.freshet.push(`s${index}`, rows)).toMatchObject({ errors: [] });
  }
  await site.flush();
  for (const index of streams.keys()) {
    for (const order of [['v'], ['-v']]) {
      const all = await site.freshet.read(`s${index}`, { order });
      expect(await walk(site, `s${index}`, { order, limit: 1 }), `${streams[index]} ${order}`).toEqual(all.rows);
    }
  }
});

test('a place in a fixed order outlives a restart, and a held result says when it is gone', async () => {
  const clock = new VirtualClock('2026-06-01T00:00:00Z');
  const site = await project(sql, { clock });
  await site.freshet.push(
    'hits',
    ['a', 'b', 'c'].map((page, n) => ({ n, page, ms: n })),
  );
  const read = (name, after, options) => site.freshet.read(name, { limit: 2, after, ...options });
  const held = () => site.files('scratch').filter((path) => path.includes('pages-'));
  const gone = { fault: 'expired' };

  expect(await read('ranked', undefined, { paged: false })).not.toHaveProperty('next');
  const { next: byKey } = await read('totals');
  expect(held()).toEqual([]);
  await expect(read('totals', byKey, { order: ['-page'] })).rejects.toMatchObject(gone);

  const { next } = await read('ranked');
  await expect(read('totals', next)).rejects.toMatchObject(gone);
  clock.advance(590_000);
  expect((await read('ranked', next)).rows).toEqual([{ page: 'a', total: 0 }]);
  clock.advance(610_000);
  await expect(read('ranked', next)).rejects.toMatchObject(gone);

  const { next: erased } = await read('ranked');
  await site.freshet.delete('hits', "page = 'a'");
  expect(held()).toEqual([]);
  await expect(read('ranked', erased)).rejects.toMatchObject(gone);

  await site.restart();
  expect((await read('totals', byKey)).rows).toEqual([{ page: 'c', total: 2 }]);
});
