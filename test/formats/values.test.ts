import { describe, expect, test } from 'vitest';
import { batchOf, schemaOf, useDecoding } from './harness.ts';

const REJECT = Symbol('reject');
const utc = useDecoding();
const paris = useDecoding('Europe/Paris');

/** Each case is the JSON of a field and what the column holds. */
async function expectValues(type, cases, options = {}, { read } = utc) {
  const text = cases.map(([json], i) => `{"i":${i},"v":${json}}`).join('\n');
  const { rows } = await read(schemaOf({ i: 'INTEGER', v: type }, options), batchOf('json', text));
  const found = new Map(rows.map(({ i, v }) => [i, v]));
  expect(cases.map(([json], i) => [json, found.has(i) ? found.get(i) : REJECT])).toEqual(cases);
}
const rejected = (...values) => values.map((json) => [json, REJECT]);
const meaning = (value, ...texts) => texts.map((text) => [JSON.stringify(text), value]);

describe('numbers', () => {
  test('integers are never rounded', () =>
    expectValues('BIGINT', [
      ...meaning(12, 12, '12', ' 12 ', '+12', '012', '12.0', '1.2e1'),
      ...meaning(1234567, '1,234,567', '1\u00a0234\u00a0567', "1'234'567"),
      ['12.0', 12],
      ...meaning(-5, '−5', '(5)', '5-'),
      ['null', null],
      ['9007199254740993', '9007199254740993'],
      ...rejected('1.7', '"1.7"', 'true', '""', '"0x10"', '"1_000"', '"1,234"', '[1]', '1e30', '9007199254740993.0'),
    ]));

  test('a narrow integer refuses what overflows it', () =>
    expectValues('UTINYINT', [['255', 255], ...rejected('256', '-1')]));

  test('doubles take text, but not booleans or overflow', () =>
    expectValues('DOUBLE', [
      ...meaning(1234.5, 1234.5, '1234.5', '1,234.5', '1.2345E3'),
      ['"NaN"', null],
      ...rejected('true', '"12,5"', '"1e400"', '"n/a"', '"1_0"', '"5 kg"'),
    ]));

  test('decimal_mark turns the marks around', () =>
    expectValues('DOUBLE', [...meaning(1234.5, '1234,5', '1.234,5', '1 234,5'), ['"1.234"', 1234]], {
      decimal_mark: ',',
    }));

  test('decimals keep the digits that a double would lose', () =>
    expectValues('DECIMAL(30,4)', [
      ['12345678901234567890.1234', '12345678901234567890.1234'],
      ['1.5', 1.5],
      ...rejected('1e40'),
    ]));
});

test('booleans', () =>
  expectValues('BOOLEAN', [
    ...meaning(true, true, 1, 'TRUE', 'yes', ' 1 '),
    ...meaning(false, false, 0, 'No'),
    ...rejected('2', '"maybe"'),
  ]));

test('numbers fill text, and null_values names NULL', () =>
  expectValues(
    'VARCHAR',
    [['12345678901', '12345678901'], ['""', ''], ['"a\\u0000b"', 'a\0b'], ...meaning(null, '-', 'NA')],
    { null_values: '-,NA' },
  ));

describe('times', () => {
  const instant = '2024-03-14T17:26:21.000Z';

  test('the usual spellings of one instant', () =>
    expectValues('TIMESTAMPTZ', [
      ...meaning(instant, instant, '2024-03-14 17:26:21', '2024-03-14 17:26:21 UTC', '2024-03-14T22:56:21+05:30'),
      ...meaning(instant, '2024-03-14 12:26:21 -0500', '2024/03/14 1:26:21 PM EDT', '14/Mar/2024:18:26:21 +0100'),
      ...meaning(instant, '14.03.2024 17:26:21', '3/14/2024 5:26:21 PM', '14/03/24 17:26:21', '20240314T172621Z'),
      ...meaning(instant, 'Thu, 14 Mar 2024 17:26:21 GMT', 'Thu Mar 14 17:26:21 +0000 2024', '20240314172621'),
      ...meaning(
        instant,
        'March 14th, 2024 at 5:26:21 pm',
        '2024-03-14 17:26:21,000',
        '2024-03-14 18:26:21 Europe/Paris',
      ),
      ...meaning(instant, '2024-03-14T18:26:21+01:00[Europe/Paris]', ' 2024-03-14t17:26:21z '),
      ...meaning(instant, 1710437181, '1710437181', 1710437181000, 1710437181000000, '1710437181000000000'),
      ['1.710437181682E9', '2024-03-14T17:26:21.682Z'],
      ['0', '1970-01-01T00:00:00.000Z'],
      ['"12/12/2024 12:05 AM"', '2024-12-12T00:05:00.000Z'],
      ...rejected(
        '"03/04/2024"',
        '"2024-02-30"',
        '"infinity"',
        '"epoch"',
        '"2024-03-14 10:00 IST"',
        'true',
        '1e30',
        '""',
      ),
    ]));

  test('options settle the order, the unit and any other format', async () => {
    await expectValues('DATE', [['"03/04/2024"', '2024-04-03'], ...rejected('"03/14/2024"')], {
      date_order: 'day_first',
    });
    await expectValues('TIMESTAMPTZ', [['5000', '1970-01-01T00:00:05.000Z']], { epoch: 'ms' });
    await expectValues('TIMESTAMPTZ', meaning(instant, '24|074 17h26m21', instant), { time_format: '%y|%j %Hh%Mm%S' });
  });

  test('dates', () =>
    expectValues('DATE', [
      ...meaning('2024-03-14', '2024-03-14', '14 Mar 2024', '14-Mar-24', 20240314, instant),
      ...rejected('45365'),
    ]));

  test("a time without a zone is in the project's, and TIMESTAMP holds the project's time", async () => {
    await expectValues(
      'TIMESTAMPTZ',
      meaning(instant, '2024-03-14 18:26:21', '14.03.2024 18:26:21', instant),
      {},
      paris,
    );
    const local = meaning(
      '2024-03-14T18:26:21.000Z',
      '2024-03-14 18:26:21',
      instant,
      1710437181,
      '2024-03-14T12:26:21-05',
    );
    await expectValues('TIMESTAMP', local, {}, paris);
  });
});

describe('nested values', () => {
  test('structs match keys in any case, and check each part', () =>
    expectValues('STRUCT(lat DOUBLE, tags INTEGER[], "at" TIMESTAMPTZ)', [
      [
        '{"LAT":"1.5","tags":[1,null,"3"],"at":1710437181,"x":0}',
        { lat: 1.5, tags: [1, null, 3], at: '2024-03-14T17:26:21.000Z' },
      ],
      ['{}', { lat: null, tags: null, at: null }],
      ['null', null],
      ...rejected('{"tags":[1.5]}', '{"tags":1}', '{"lat":"x"}', '[1]', '"text"'),
    ]));

  test('lists of structs, fixed arrays and maps', async () => {
    await expectValues('STRUCT(a INTEGER)[]', [['[{"a":1},null]', [{ a: 1 }, null]], ['[]', []], ...rejected('[1]')]);
    await expectValues('DOUBLE[2]', [['[1,2]', [1, 2]], ...rejected('[1]')]);
    await expectValues('MAP(VARCHAR, INTEGER)', [['{"a":1,"B":null}', { a: 1, B: null }], ...rejected('{"a":0.5}')]);
  });

  test('JSON columns take any value', () =>
    expectValues('JSON', [
      ['"x"', 'x'],
      ['{"a":[1]}', { a: [1] }],
      ['1', 1],
      ['null', null],
    ]));
});
