import { expect, test } from 'vitest';
import { check } from '../../src/index.ts';
import { mergeableAggregates } from '../../src/plan/aggregates.ts';
import { plain, freshet as written } from '../fuzz/dialects.ts';
import { plainDuckDB, project } from './project.ts';

function argumentsOf(name) {
  if (name === 'count_star') return '';
  if (name === 'approx_quantile') return 'x, 0.5';
  if (/^bool_|^count_?if/.test(name)) return 'x > 2';
  return /^(arg_|covar_|corr)/.test(name) ? 'x, y' : 'x';
}

const columns = 'k INTEGER, x INTEGER, y DOUBLE, ts TIMESTAMPTZ';

// Key 3 has only NULLs, and key 4 has one row.
const rows = Array.from({ length: 25 }, (_, i) => ({
  k: i === 24 ? 4 : i % 4,
  x: i % 4 === 3 || i % 7 === 0 ? null : ((i * 5) % 9) - 2,
  y: i % 11 === 0 ? null : ((i * 7) % 25) / 4,
  ts: new Date(((i * 37) % 150) * 1000).toISOString(),
}));

const close = (row) =>
  Object.fromEntries(
    Object.entries(row).map(([name, value]) => [name, typeof value === 'number' ? expect.closeTo(value, 9) : value]),
  );

test.each([
  ['in all', () => ['e', []]],
  ['by key', () => ['e', ['k']]],
  [
    'by sliding window',
    (dialect) => [
      dialect.windows('e', ['k', 'x', 'y'], 'ts', { unit: 'SECOND', slide: 40, size: 100 }),
      ['k', 'window_end'],
    ],
  ],
])('each mergeable aggregate equals its batch answer, %s', async (_, grouping) => {
  const select = (dialect) => {
    const [from, groups] = grouping(dialect);
    const calls = mergeableAggregates.flatMap((name) => [
      `${name}(${argumentsOf(name)}) AS "${name}"`,
      `${name}(${argumentsOf(name)}) FILTER (WHERE y > 3) AS "some ${name}"`,
    ]);
    return `SELECT ${[...groups, ...calls]} FROM ${from} GROUP BY ALL`;
  };
  const numbers = (view) => `SELECT CASE WHEN isfinite(COLUMNS(*)) THEN COLUMNS(*) END
    FROM (SELECT COLUMNS(lambda c: c <> 'window_end')::DOUBLE FROM ${view} ORDER BY ${grouping(plain)[1].join() || 1})`;
  const { freshet, root, restart, query } = await project(
    `CREATE STREAM e (${columns}); CREATE VIEW v AS ${select(written)};`,
  );
  expect((await check(root)).views[0].stages).toEqual([expect.stringContaining('partials')]);
  const batch = await plainDuckDB();
  await batch(`CREATE TABLE e (${columns}); CREATE VIEW v AS ${select(plain)}`);
  const compare = async () => expect(await query(numbers('v'))).toEqual((await batch(numbers('v'))).map(close));

  await compare();
  for (let from = 0; from < rows.length; from += 9) {
    const some = rows.slice(from, from + 9);
    await freshet.push('e', some);
    await batch(`INSERT INTO e VALUES ${some.map(({ k, x, y, ts }) => `(${k}, ${x}, ${y}, '${ts}')`)}`);
    await compare();
  }
  // The partials have to come back from disk, and be merged again.
  await restart();
  await query('FROM v');
  await compare();
});

test('partials that have been merged many times give the same answers', async () => {
  const calls = mergeableAggregates.map((name) => `${name}(${argumentsOf(name)}) AS "${name}"`);
  const select = `SELECT k, ${calls} FROM e GROUP BY k`;
  const { freshet, read, query } = await project(`CREATE STREAM e (${columns}); CREATE VIEW v AS ${select};`);
  for (let i = 0; i < 131; i++) {
    await freshet.push('e', [{ k: i % 2, x: i % 13 === 0 ? null : i % 3 || -1, y: i }]);
    await freshet.settle();
  }
  const exact = (all) => all.map((row) => ({ ...row, approx_quantile: Math.round(row.approx_quantile / 3) }));
  expect(exact(await read('v'))).toEqual(exact(await query(`${select} ORDER BY k`)).map(close));
});
