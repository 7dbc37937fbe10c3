import { expect, test } from 'vitest';
import { batchOf, schemaOf, useDecoding } from './harness.ts';
import { suiteOf } from './suite-cases.ts';

const { file, read, open, take } = useDecoding();

test('defaults, generated columns, NOT NULL and CHECK', async () => {
  const columns = { n: 'INTEGER!', s: "VARCHAR = 'none'", at: 'TIMESTAMPTZ = now()', tiny: 'TINYINT AS n * 2' };
  const schema = schemaOf(columns, {}, { checks: ['n > 0'] });
  const at = '2026-01-01T00:00:00.000Z';
  const { rows, rejects } = await file(
    schema,
    'json',
    '{"n":1,"tiny":9}\n{"n":2,"s":null}\n{"s":"x"}\n{"n":0}\n{"n":100}',
  );
  expect(rows).toEqual([
    { n: 1, s: 'none', at, tiny: 2 },
    { n: 2, s: null, at, tiny: 4 },
  ]);
  expect(rejects.map(([, , reason]) => reason)).toEqual([
    'column "n" is NULL or missing, but is declared NOT NULL',
    'CHECK (n > 0) fails: column "n" is "0"',
    'column "tiny" cannot be computed: column "n" is "100"',
  ]);
});

test('each batch has its own outcome, and one that is refused takes no ordinals', async () => {
  const batches = ['{"n":1}\n{"n":"x"}', '{"other":1}', '', '{"n":3}'].map((text) => batchOf('json', text));
  expect(await read(schemaOf({ n: 'INTEGER' }), [...batches, batchOf('csv', 'n\n4')])).toMatchObject({
    rows: [{ n: 1 }, { n: 3 }, { n: 4 }],
    ordinals: [0, 2, 3],
    outcomes: [{ accepted: 1, rejected: 1 }, { fault: 'invalid' }, { accepted: 0 }, { accepted: 1 }, { accepted: 1 }],
  });
});

test('of many rows on several threads, exactly the bad ones are rejects', async () => {
  const schema = schemaOf({ n: 'INTEGER', s: 'VARCHAR' });
  const numbers = Array.from({ length: 150_000 }, (_, n) => n);
  const line = (n) => (n % 100 ? `{"n":${n},"s":"x"}` : n % 200 ? `{"n":${n}.5}` : `{"n":${n}`);
  const { rows, ordinals, rejects } = await read(schema, batchOf('json', numbers.map(line).join('\n')));
  const good = numbers.filter((n) => n % 100).join();
  expect([rows.map(({ n }) => n).join(), ordinals.join()]).toEqual([good, good]);
  expect(rejects.map(({ origin, raw }) => origin + raw)).toEqual(
    numbers.filter((n) => n % 100 === 0).map((n) => `input:${n + 1}${line(n)}`),
  );
});

test('long IN lists leave the rows in their order', async () => {
  const set = [1, 3, 5, 7, 9, 11, 13, 15];
  const suite = suiteOf(['column_values_to_not_be_in_set', { column: 'n', value_set: set.map((n) => -n) }]);
  const more = { checks: [`n NOT IN (${set.map((n) => n * 2000)})`], suite };
  const schema = schemaOf({ n: 'INTEGER', odd: `BOOLEAN AS n IN (${set})` }, { null_values: 'a,b,c,d,e,f,g,h' }, more);
  const lines = Array.from({ length: 10_000 }, (_, n) => `${n},${'x'.repeat(101)}`);
  const { rows, ordinals, rejects } = await read(schema, batchOf('csv', `n,s\n${lines.join('\n')}`));
  expect(rejects.map(({ raw }) => raw)).toEqual([lines[2000], lines[6000]]);
  expect(rows.map(({ n }) => n)).toEqual(ordinals);
});

test('a shorter batch shows nothing of the one before', async () => {
  const schema = schemaOf({ n: 'INTEGER' });
  const decoder = open(schema, 0);
  await take(decoder, schema, [batchOf('json', '{"n":1}\n{"n":"x"}\n{"n":3}\n')]);
  expect(await take(decoder, schema, [batchOf('json', '{"n":4}\n')])).toMatchObject({ rows: [{ n: 4 }], rejects: [] });
  await decoder.close();
});

test.each([
  ['json', (text) => `{"s":"a"}\n{"s":"${text}"}\n{"s":"b"}`],
  ['csv', (text) => `s,t\na,1\n${text},2\nb,3`],
])('a line of 40 MB of %s is a row', async (format, around) => {
  const schema = schemaOf({ s: 'VARCHAR', size: 'INTEGER AS strlen(s)' });
  const decoder = open(schema);
  const decoded = await decoder.decode([{ batch: batchOf(format, around('x'.repeat(40e6))), arrived: 0 }]);
  expect(decoded.outcomes).toMatchObject([{ accepted: 3, rejected: 0 }]);
  await decoder.close();
});

test('JSON that nests very deeply harms no neighbour', async () => {
  const deep = `{"n":${'['.repeat(100_000)}${']'.repeat(100_000)}}`;
  const { rows, rejects } = await file(schemaOf({ n: 'INTEGER' }), 'json', `{"n":1}\n${deep}`);
  expect([rows, rejects.length]).toEqual([[{ n: 1 }], 1]);
});
