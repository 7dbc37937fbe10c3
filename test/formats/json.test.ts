import { describe, expect, test } from 'vitest';
import { framed, schemaOf, useDecoding } from './harness.ts';

const { file, read } = useDecoding();
const columns = { id: 'BIGINT', name: 'VARCHAR', lat: 'DOUBLE', ts: 'TIMESTAMPTZ' };
const json = (text, options = {}, declared = columns) => file(schemaOf(declared, options), 'json', text);
const rows = [
  { id: 7, name: 'a]"}', lat: 1.5, ts: '2026-01-01T00:00:00.000Z' },
  { id: 8, name: null, lat: -2, ts: '2026-01-01T00:00:01.500Z' },
];
const records = rows.map((row) => ({ ...row, ts: Date.parse(row.ts) }));
const [first, second] = records.map((record) => JSON.stringify(record));

describe('ordinary files read like clean ones', () => {
  test.each([
    ['lines', `${first}\n${second}\n`],
    ['a byte-order mark, CRLF and empty lines', `\ufeff${first}\r\n\r\n  \r\n${second}`],
    ['an array', JSON.stringify(rows)],
    ['a pretty-printed array', JSON.stringify(records, null, 2)],
    ['pretty-printed objects', records.map((record) => JSON.stringify(record, null, '\t')).join('\n')],
    ['keys in another case from the start', `${first}\n${second}`.replaceAll('"lat"', '"Lat"')],
    ['a key in another case later', `${first}\n${second.replace('"lat"', '"LAT"')}`],
    ['an escaped key', `${first}\n${second.replace('"lat"', '"l\\u0061t"')}`],
    ['missing and undeclared fields', `${first}\n${second.replace('"name":null', '"more":{"id":true}')}`],
    ['numbers as text', `${first}\n${second.replace(/:(-?\d+)/g, ':"$1"')}`],
    ['epochs in several units', `${first.replace('600000', '600')}\n${second.replace('601500', '601500000000')}`],
  ])('%s', async (_, text) => {
    expect(await json(text)).toEqual({ rows, rejects: [] });
    const schema = schemaOf(columns);
    expect((await read(schema, framed('json', text, schema, 5))).rows).toEqual(rows);
  });

  test('records points into a document', async () => {
    const text = JSON.stringify({ ttl: [1], data: { 'a/b': records } }, null, 1);
    expect((await json(text, { records: '/data/a~1b' })).rows).toEqual(rows);
    await expect(json(text, { records: '/data/c' })).rejects.toThrow('has no records at "/data/c"');
  });
});

test.each([
  ['{"id":9,"name":"cut', 'it is not valid JSON'],
  ['null', 'it is not a JSON object'],
  ['[1]', 'it is not a JSON object'],
  [`${first} ${first}`, 'it is not valid JSON'],
  ['{"other":1}', 'it has none of the declared columns'],
  ['{"id":1.7}', 'column "id": "1.7" is not a valid BIGINT'],
  ['{"ID":1.7,"lat":1}', 'column "id": "1.7" is not a valid BIGINT'],
  ['{"id":true}', 'column "id": "true" is not a valid BIGINT'],
  ['{"id":"1_0"}', 'column "id": "1_0" is not a valid BIGINT'],
  ['{"lat": false}', 'column "lat": "false" is not a valid DOUBLE'],
  ['{"ts":"03/04/2024"}', `column "ts": "03/04/2024" is ambiguous; set date_order to 'day_first' or 'month_first'`],
])('%s costs only itself', async (raw, reason) => {
  expect(await json(`${first}\n\n${raw}\n${second}`)).toEqual({ rows, rejects: [['input:3', raw, reason]] });
});

test('beside a bad line, a NULL or an unusual number is still a row', async () => {
  const { rows, rejects } = await json(`${first}\n{"id":1.5}\n{"id":null,"lat":"1,234.5"}`);
  expect([rows[1], rejects.length]).toEqual([{ id: null, name: null, lat: 1234.5, ts: null }, 1]);
});

test('a broken first line does not take the file with it', async () => {
  expect(await json(`{"id":1,\n${first}\n${second}`)).toMatchObject({
    rows,
    rejects: [['input:1', '{"id":1,', expect.any(String)]],
  });
});

test('a reject in an array is placed by its number', async () => {
  expect((await json(`[${first},\n{"id":"x"}]`)).rejects).toEqual([
    ['input, record 2', '{"id":"x"}', expect.any(String)],
  ]);
});

test('of a repeated key the first counts', async () => {
  expect((await json(`${first}\n{"id":1,"id":2}`)).rows[1].id).toBe(1);
});

test('the other dates of a file settle an ambiguous one', async () => {
  const { rows } = await json('{"d":"03/04/2024"}\n{"d":"13/04/2024"}', {}, { d: 'DATE' });
  expect(rows).toEqual([{ d: '2024-04-03' }, { d: '2024-04-13' }]);
});

test.each([
  ['{"a":1}\n{"b":2}', 'has none of the declared columns (id, name, lat, ts)'],
  [`[${first},${second}`, 'ends before all its brackets and quotes close'],
  ['<!DOCTYPE html><p>Sorry', 'is HTML or XML'],
  [Buffer.from([0x1f, 0x8b, 8, 0]), 'is a compressed file'],
])('%s is an error, not rows', (text, message) => expect(json(text)).rejects.toThrow(message));
