import { expect, test } from 'vitest';
import { project } from './project.ts';

/** A type, a value as it is pushed, and the same value as it is read. */
const values = [
  ['BOOLEAN', true],
  ['TINYINT', -128],
  ['UINTEGER', 4294967295],
  ['BIGINT', Number.MAX_SAFE_INTEGER],
  ['BIGINT', '9007199254740993'],
  ['BIGINT', '-9223372036854775808'],
  ['UBIGINT', '18446744073709551615'],
  ['HUGEINT', -5],
  ['HUGEINT', '-170141183460469231731687303715884105727'],
  ['UHUGEINT', '340282366920938463463374607431768211455'],
  ['BIGNUM', '1'.padEnd(400, '0')],
  ['DECIMAL(6, 2)', '12.50', 12.5],
  ['DECIMAL(38, 18)', '0.1', 0.1],
  ['DECIMAL(38, 18)', '0.123456789012345678'],
  ['FLOAT', 0.1],
  ['DOUBLE', 1e-300],
  ['DOUBLE', 'NaN', null],
  ['FLOAT', '-Infinity', null],
  ['VARCHAR', 'a "quote", \\ \n \u0001 é 🐦'],
  ["ENUM('a', 'b')", 'b'],
  ['UUID', '0195f3c2-7b1e-7c3a-9d4e-1a2b3c4d5e6f'],
  ['BLOB', 'a\\x00\\xFF'],
  ['BIT', '0101'],
  ['JSON', { a: [1, null, 'b'] }],
  ['DATE', '2026-01-01'],
  ['TIME', '23:59:59.5'],
  ['INTERVAL', '1 month 2 days 00:00:03.000004'],
  ['TIMESTAMPTZ', '2026-01-01T01:00:05+01:00', '2026-01-01T00:00:05.000Z'],
  ['TIMESTAMPTZ', '1969-12-31T23:59:59.999999Z'],
  ['TIMESTAMP', '2026-01-01 00:00:05', '2026-01-01T00:00:05.000Z'],
  ['TIMESTAMP_S', '2026-01-01 00:00:05', '2026-01-01T00:00:05.000Z'],
  ['TIMESTAMP_NS', '2026-01-01 00:00:05.123456789', '2026-01-01T00:00:05.123456789Z'],
  ['BIGINT[]', [1, null, '9007199254740993']],
  ['DOUBLE[2]', [0.5, 1]],
  ['MAP(VARCHAR, BIGINT)', { a: 1, b: '9007199254740993' }],
  ['STRUCT("a b" TIMESTAMPTZ, c STRUCT(d DOUBLE)[])', { 'a b': '2026-01-01T00:00:00.000Z', c: [{ d: 1.5 }, null] }],
];

const rowOf = (value) => Object.fromEntries(values.map((entry, index) => [`${index} ${entry[0]}`, value(entry)]));

test('each type reads the same from the log, from history, from a view and by subscription', async () => {
  const columns = Object.entries(rowOf(([type]) => type)).map(
    ([name, type]) => `"${name.replaceAll('"', '""')}" ${type}`,
  );
  const site = await project(`SET TimeZone = 'Asia/Tokyo'; CREATE STREAM e (${columns}); CREATE VIEW v AS FROM e;`);
  const changes = [];
  await site.freshet.subscribe('v', {}, ({ json }) => void changes.push(...(JSON.parse(json).upsert ?? [])));
  expect(await site.freshet.push('e', [rowOf(([, pushed]) => pushed), rowOf(() => null)])).toEqual({
    accepted: 2,
    rejected: 0,
    errors: [],
  });
  const expected = [rowOf((entry) => entry.at(-1)), rowOf(() => null)];
  expect(await site.read('e')).toEqual(expected);
  await site.freshet.settle();
  expect(changes).toMatchObject(expected);
  await site.restart();
  expect(await site.read('e')).toEqual(expected);
  expect(await site.read('v')).toEqual(expected);
});

test('values that only SQL can make are valid JSON too', async () => {
  const { query } = await project('CREATE STREAM e (x INTEGER);');
  const select = `SELECT 'infinity'::TIMESTAMPTZ AS endless, (1, '-inf'::DOUBLE, 'a "NaN') AS triple, NULL AS nothing,
    union_value(n := 'nan'::DOUBLE) AS either, MAP {1: ['inf'::FLOAT]} AS map, 'nan'::DOUBLE::VARIANT AS anything`;
  expect(await query(select)).toEqual([
    {
      endless: null,
      triple: [1, null, 'a "NaN'],
      nothing: null,
      either: { n: null },
      map: { 1: [null] },
      anything: null,
    },
  ]);
});
