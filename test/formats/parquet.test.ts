import { expect, test } from 'vitest';
import { schemaOf, useDecoding } from './harness.ts';

const { file, parquet } = useDecoding();
const read = async (columns, select) => file(schemaOf(columns), 'parquet', await parquet(select));

test('columns match by name, and convert as text does', async () => {
  const columns = {
    id: 'BIGINT',
    full_name: 'VARCHAR',
    ts: 'TIMESTAMPTZ',
    at: 'STRUCT(lat DOUBLE)',
    price: 'DECIMAL(6,2)',
    absent: 'INTEGER = 5',
  };
  const select = `SELECT 1 AS ID, 2 AS "Full Name", 1710437181000 AS ts, {LAT: 1, x: 2} AS "at", 1.5::DOUBLE AS price, 0 AS other`;
  expect((await read(columns, select)).rows).toEqual([
    { id: 1, full_name: '2', ts: '2024-03-14T17:26:21.000Z', at: { lat: 1 }, price: 1.5, absent: 5 },
  ]);
});

test('a bad row is a reject, as JSON', async () => {
  expect(
    await read({ n: 'INTEGER', s: 'VARCHAR!' }, "FROM (VALUES (1::DOUBLE, 'a'), (1.7, 'b'), (3, NULL)) AS t(n, s)"),
  ).toEqual({
    rows: [{ n: 1, s: 'a' }],
    rejects: [
      ['input, record 2', '{"n":1.7,"s":"b"}', 'column "n": "1.7" is not a valid INTEGER'],
      ['input, record 3', '{"n":3.0,"s":null}', 'column "s" is NULL or missing, but is declared NOT NULL'],
    ],
  });
});

test('a file with no rows gives none', async () => {
  expect(await read({ n: 'INTEGER' }, 'SELECT 1 AS n LIMIT 0')).toEqual({ rows: [], rejects: [] });
});

test('a file that is cut off, or has no declared column, is an error', async () => {
  const bytes = await parquet('SELECT 1 AS a');
  await expect(file(schemaOf({ a: 'INTEGER' }), 'parquet', bytes.subarray(0, -9))).rejects.toThrow(
    'input is not a whole Parquet file',
  );
  await expect(file(schemaOf({ b: 'INTEGER' }), 'parquet', bytes)).rejects.toThrow(
    'none of the declared columns (b): it has a',
  );
});
