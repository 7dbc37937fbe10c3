import * as fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { clockFunctions, volatileFunctions } from '../../src/project/volatile.ts';
import { Database } from '../../src/sql/database.ts';
import { builtinMacros } from '../../src/sql/functions.ts';

const database = await Database.open();
const connection = await database.connect();
for (const macro of builtinMacros) await connection.run(macro);
afterAll(() => {
  connection.close();
  database.close();
});

const value = async (sql, ...parameters) => (await connection.row(`SELECT ${sql} AS v`, parameters)).v;

/** An expression's value for each item of a list, which it sees as `x`. */
async function each(sql, type, items) {
  const from = `SELECT unnest(l) AS x, unnest(range(len(l))) AS n FROM (SELECT $1::JSON::${type}[] AS l)`;
  const rows = await connection.rows(`SELECT ${sql} AS v FROM (${from}) ORDER BY n`, [JSON.stringify(items)]);
  return rows.map((row) => row.v);
}

/** The textbook algorithm: halve longitude and latitude in turns. */
function bisect(lat, lon, length) {
  const ranges = [
    [-180, 180, lon],
    [-90, 90, lat],
  ];
  let bits = '';
  while (bits.length < length * 5) {
    const range = ranges[bits.length % 2];
    const middle = (range[0] + range[1]) / 2;
    range[range[2] >= middle ? 0 : 1] = middle;
    bits += range[2] >= middle ? '1' : '0';
  }
  const hash = bits.replace(/.{5}/g, (five) => '0123456789bcdefghjkmnpqrstuvwxyz'[Number.parseInt(five, 2)]);
  const [lonCenter, latCenter] = ranges.map(([low, high]) => (low + high) / 2);
  return { hash, center: { lat: latCenter, lon: lonCenter } };
}

/** Anywhere, on a cell's edge, or a hair beside one. */
const coordinate = (limit) =>
  fc.oneof(
    fc.integer({ min: -limit * 1e6, max: limit * 1e6 }).map((n) => n / 1e6),
    fc
      .tuple(fc.integer({ min: -64, max: 64 }), fc.constantFrom(1, 1 - 2 ** -53))
      .map(([edge, nudge]) => ((edge * limit) / 64) * nudge),
    fc.constantFrom(-1e-20, 1e-20),
  );
const point = fc.tuple(coordinate(90), coordinate(180));

describe('geohash', async () => {
  const cases = (await fc.sample(fc.tuple(point, fc.integer({ min: 1, max: 12 })), { seed: 1, numRuns: 3000 })).map(
    (c) => c.flat(),
  );

  test('equals bisection', async () => {
    const hashes = await each('geohash(x[1], x[2], x[3]::INTEGER)', 'DOUBLE[]', cases);
    expect(hashes).toEqual(cases.map((args) => bisect(...args).hash));
  });

  test("geohash_center is the middle of bisection's cell", async () => {
    const cells = cases.map((args) => bisect(...args));
    const hashes = cells.map((cell) => cell.hash);
    expect(await each('geohash_center(x)', 'VARCHAR', hashes)).toEqual(cells.map((cell) => cell.center));
  });

  test('takes decimals and either letter case', async () => {
    expect(await value('geohash(57.64911, 10.40744, 11)')).toBe(bisect(57.64911, 10.40744, 11).hash);
    expect(await value(`geohash_center('U4PR') = geohash_center('u4pr')`)).toBe(true);
  });

  test.each([
    ...['90.1, 0, 5', '0, -180.1, 5', 'NULL, 0, 5', '0, NULL, 5', `'nan'::DOUBLE, 0, 5`, `0, 'inf'::DOUBLE, 5`].map(
      (args) => `geohash(${args})`,
    ),
    ...['0', '13', 'NULL'].map((length) => `geohash(1, 1, ${length})`),
    ...[`''`, `'ua'`, `'é'`, 'NULL'].map((hash) => `geohash_center(${hash})`),
  ])('%s is NULL', async (call) => {
    expect(await value(call)).toBeNull();
  });
});

describe('distance_m', () => {
  test('equals the angle between two vectors', async () => {
    const vector = (...degrees) => {
      const [lat, lon] = degrees.map((angle) => (angle * Math.PI) / 180);
      return [Math.cos(lat) * Math.cos(lon), Math.cos(lat) * Math.sin(lon), Math.sin(lat)];
    };
    const cases = (await fc.sample(fc.tuple(point, point), { seed: 2, numRuns: 1000 })).map((pair) => pair.flat());
    cases.push([48.85, 2.35, 48.85, 2.35], [48.85, 2.35, 48.85001, 2.35], [10, 20, -10, -160], [0, 179.9, 0, -179.9]);
    const distances = await each('distance_m(x[1], x[2], x[3], x[4])', 'DOUBLE[]', cases);
    cases.forEach(([lat1, lon1, lat2, lon2], at) => {
      const [a, b] = [vector(lat1, lon1), vector(lat2, lon2)];
      const chord = (sign) => Math.hypot(...a.map((part, axis) => part + sign * b[axis]));
      const meters = 2 * Math.atan2(chord(-1), chord(1)) * 6_371_008.8;
      expect(Math.abs(distances[at] - meters)).toBeLessThan(1e-6 + meters * 2e-8);
    });
  });

  test.each(['NULL', `'nan'::DOUBLE`, `'inf'::DOUBLE`])('is NULL for %s', async (bad) => {
    expect(await value(`distance_m(0, 0, ${bad}, 0)`)).toBeNull();
  });
});

describe('parse_kv', () => {
  const objectOf = (entries) => Object.fromEntries(entries.map(({ key, value }) => [key, value]));

  test.each([
    ['a=1, b=[x, y]', { a: '1', b: '[x, y]' }],
    ['a=1 b="x y"', { a: '1', b: 'x y' }],
    ['10:00:03 INFO metrics: type=GAUGE, name=a.b-c, value=[]', { type: 'GAUGE', name: 'a.b-c', value: '[]' }],
    ['unit=events/second,m={a=1, b=[c=2]},z=', { unit: 'events/second', m: '{a=1, b=[c=2]}', z: '' }],
    ['name=Old Gen, value=1,5', { name: 'Old Gen', value: '1,5' }],
    ['a= b="" url=/x?y=1&z=2', { a: '', b: '', url: '/x?y=1&z=2' }],
    ['a=1 a=2 A=3', { a: '1', A: '3' }],
    [String.raw`say="a \"b\", c=d" dir="C:\Users"`, { say: 'a "b", c=d', dir: String.raw`C:\Users` }],
    ['a="open b=[open', { a: '"open', b: '[open' }],
    ['no pairs', {}],
    ['', {}],
  ])('%s', async (text, pairs) => {
    expect(objectOf(await value('parse_kv($1::VARCHAR)', text))).toEqual(pairs);
  });

  test('reads back what was written', async () => {
    const word = fc.stringMatching(/^[a-z][\w.]{0,6}$/);
    const written = fc.oneof(
      word.map((text) => [text, text]),
      fc.string({ unit: 'grapheme' }).map((text) => [JSON.stringify(text), text]),
      fc.array(word).map((items) => Array(2).fill(`[${items.join(', ')}]`)),
    );
    const line = fc.tuple(fc.dictionary(word, written), fc.constantFrom(' ', ', ', ',', '\t'));
    const cases = (await fc.sample(line, { seed: 3, numRuns: 500 })).map(([pairs, gap]) => [
      Object.entries(pairs),
      gap,
    ]);
    const texts = cases.map(([pairs, gap]) => pairs.map(([key, [text]]) => `${key}=${text}`).join(gap));
    expect(await each('parse_kv(x)', 'VARCHAR', texts)).toEqual(
      cases.map(([pairs]) => pairs.map(([key, [, value]]) => ({ key, value }))),
    );
  });

  test('is NULL for NULL', async () => {
    expect(await value('parse_kv(NULL::VARCHAR)')).toBeNull();
  });
});

test('every function that DuckDB calls unstable is known as such', async () => {
  // Overloads that depend only on the time zone stand beside consistent ones.
  const rows = await connection.rows(
    `SELECT function_name FROM duckdb_functions() GROUP BY ALL HAVING bool_and(stability <> 'CONSISTENT') OR bool_or(stability = 'VOLATILE')`,
  );
  const names = new Set(rows.map((row) => row.function_name));
  // `error` is marked only so that it is not folded.
  expect([...names].filter((name) => !clockFunctions.has(name) && !volatileFunctions.has(name))).toEqual(['error']);
});
