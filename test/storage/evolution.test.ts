import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../engine/project.ts';

const stream = (columns) => `CREATE STREAM e (${columns}); CREATE VIEW v AS FROM e;`;

test('columns can be added, dropped and widened, live or between runs', async () => {
  const site = await project(stream('id SMALLINT, price DECIMAL(4, 1), old VARCHAR, place STRUCT(x INTEGER)'));
  await site.freshet.push('e', [{ id: 1, price: 2.5, old: 'a', place: { x: 1 } }]);
  await site.read('v');
  const wider = "ID BIGINT, price DECIMAL(9, 3), place STRUCT(y DOUBLE, x BIGINT), unit VARCHAR DEFAULT 'kg'";
  expect(await site.edit(stream(wider))).toEqual([]);
  await site.freshet.push('e', [{ id: 2 ** 40, price: 0.125, place: { x: 2, y: 0.5 }, unit: 'g' }]);
  await site.restart(() =>
    writeFileSync(join(site.root, 'pipeline.sql'), stream(`${wider}, note VARCHAR, twice BIGINT AS (id * 2)`)),
  );
  const expected = [
    { ID: 1, price: 2.5, place: { y: null, x: 1 }, unit: 'kg', note: null, twice: 2 },
    { ID: 2 ** 40, price: 0.125, place: { y: 0.5, x: 2 }, unit: 'g', note: null, twice: 2 ** 41 },
  ];
  expect(await site.read('e')).toEqual(expected);
  expect(await site.read('v')).toEqual(expected);
});

test('a dropped column returns with its values', async () => {
  const site = await project(stream('id INTEGER, note VARCHAR'));
  await site.freshet.push('e', [{ id: 1, note: 'a' }]);
  await site.edit(stream('id INTEGER'));
  await site.freshet.push('e', [{ id: 2, note: 'b' }]);
  await site.edit(stream('id INTEGER, note VARCHAR'));
  expect(await site.read('v')).toEqual([
    { id: 1, note: 'a' },
    { id: 2, note: null },
  ]);
});

test('a type that cannot hold the stored values is refused, and the stream goes on', async () => {
  const site = await project(stream('a BIGINT, b DECIMAL(6, 2), c VARCHAR, d INTEGER, e INTEGER[]'));
  await site.freshet.push('e', [{ a: 1 }]);
  expect(await site.edit(stream('a INTEGER, b DECIMAL(6, 3), c DOUBLE, d UBIGINT, e INTEGER'))).toEqual(
    ['a', 'b', 'c', 'd', 'e'].map((name) => expect.stringContaining(`column "${name}" of "e" is stored as`)),
  );
  await site.freshet.push('e', [{ a: 2 ** 40 }]);
  expect(await site.read('v')).toMatchObject([{ a: 1 }, { a: 2 ** 40 }]);
});

test('a primary key cannot be added or changed once rows are stored, but a stream may give its own up', async () => {
  const keyed = (table, stream) =>
    `CREATE TABLE t (a INTEGER, b INTEGER, PRIMARY KEY (${table})); CREATE STREAM e (a INTEGER${stream});`;
  const site = await project(keyed('a', ''));
  expect(await site.edit(keyed('a, b', ' PRIMARY KEY'))).toEqual([]);
  await site.freshet.push(
    't',
    [1, 2].map((b) => ({ a: 1, b })),
  );
  await site.freshet.push('e', [{ a: 1 }]);
  expect(await site.edit(keyed('B, a', ''))).toEqual([]);
  await site.freshet.push('e', [{ a: 1 }]);
  expect(await site.edit(keyed('a', ' PRIMARY KEY'))).toEqual(
    ['t', 'e'].map((name) => `"${name}" holds rows that were stored without this primary key`),
  );
  expect(await site.read('t')).toHaveLength(2);
  expect(await site.read('e')).toHaveLength(2);
});
