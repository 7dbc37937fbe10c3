import { describe, expect, test } from 'vitest';
import { checkSchema } from '../../src/formats/check.ts';
import { batchOf, framed, schemaOf, useDecoding } from './harness.ts';
import { cases, columns, csv, rejectedBy, suiteOf } from './suite-cases.ts';

const { read, state } = useDecoding();
const withSuite = (suite, options = {}) => schemaOf(columns, options, { suite });
const messages = async (schema, endless?) =>
  (await checkSchema(state.connection, schema, endless)).map(({ message }) => message);

test.each(cases)('%s %j', async (name, kwargs, rejected) => {
  expect(await rejectedBy(read, name, kwargs)).toEqual(rejected);
});

test('a large batch gets the same verdicts', async () => {
  const some = cases.filter((_, i) => i % 5 === 0);
  for (const [name, kwargs, rejected] of some) expect(await rejectedBy(read, name, kwargs, 0), name).toEqual(rejected);
});

test('reasons name the expectation, the column and the value', async () => {
  const suite = suiteOf(
    ['column_values_to_be_between', { column: 'Price', max_value: 20 }],
    ['column_values_to_be_unique', { column: 'code' }],
    ['column_mean_to_be_between', { column: 'price', max_value: 5 }],
  );
  const { rejects } = await read(withSuite(suite), batchOf('csv', csv));
  const unique = 'expect_column_values_to_be_unique fails: column "code" is "AB-1"';
  const mean = 'its batch fails expect_column_mean_to_be_between {"max_value":5}: the mean of column "price" is 20.0';
  const between = 'expect_column_values_to_be_between {"max_value":20} fails: column "price" is "50.0"';
  expect(rejects.map(({ reason }) => reason)).toEqual([unique, mean, unique, mean, between]);
});

test('a 0.x suite, with a parameter that it defines', async () => {
  const kwargs = { column: 'id', max_value: { $PARAMETER: 'most' }, result_format: 'BASIC', row_condition: null };
  const suite = {
    expectation_suite_name: 'old',
    evaluation_parameters: { most: 3 },
    expectations: [{ expectation_type: 'expect_column_values_to_be_between', kwargs, meta: {} }],
  };
  expect((await read(withSuite(suite), batchOf('csv', csv))).outcomes).toMatchObject([{ accepted: 3, rejected: 2 }]);
});

test.each([undefined, 0])(
  'JSON has each field that any record has, and keeps its spelling (small up to %s)',
  async (small) => {
    const suite = suiteOf(
      ['table_columns_to_match_ordered_list', { column_list: ['id', 'ts', 'extra'] }],
      ['column_values_to_match_strftime_format', { column: 'ts', strftime_format: '%Y-%m-%d' }],
    );
    const lines = '{"ID":1,"ts":"2024-01-05"}\n{"id":2,"extra":0}\n{"id":3,"ts":1704412800}';
    const { outcomes } = await read(withSuite(suite), [batchOf('json', lines), batchOf('json', '{"id":4}')], small);
    expect(outcomes).toMatchObject([
      { accepted: 2, errors: [{ origin: 'input:3' }] },
      { accepted: 0, errors: [{ reason: expect.stringContaining('the list of fields is [id]') }] },
    ]);
  },
);

test('like patterns, and text with the bounds of a number or a date', async () => {
  const rejected = (name, kwargs) => rejectedBy(read, `column_values_to_${name}`, kwargs);
  expect(await rejected('match_like_pattern', { column: 'code', like_pattern: 'AB-_' })).toEqual([2, 4]);
  expect(await rejected('not_match_like_pattern', { column: 'code', like_pattern: '%2' })).toEqual([2]);
  expect(await rejected('be_between', { column: 'day', min_value: '2024-02-01' })).toEqual([1, 2, 3]);
  expect(await rejected('be_between', { column: 'kind', min_value: 0 })).toEqual([1, 2, 3, 5]);
});

describe('batches', () => {
  test('reject_batch takes the neighbours of a bad row, and no other batch', async () => {
    const schema = schemaOf({ n: 'INTEGER' }, { on_violation: 'reject_batch' });
    const { rows, rejects } = await read(schema, [batchOf('csv', 'n\n1\nx\n3'), batchOf('csv', 'n\n4')]);
    expect(rows).toEqual([{ n: 4 }]);
    expect(rejects.map(({ raw }) => raw)).toEqual(['1', 'x', '3']);
    expect(rejects[0].reason).toBe('its batch was rejected for record 2: column "n": "x" is not a valid INTEGER');
  });

  test('a file is one batch however it arrives, unless batch_rows cuts it', async () => {
    const suite = suiteOf(['column_values_to_be_unique', { column: 'code' }]);
    const sizes = async (schema) => (await read(schema, framed('csv', csv, schema, 60))).outcomes;
    expect(await sizes(withSuite(suite))).toMatchObject([{ accepted: 3 }]);
    expect(await sizes(withSuite(suite, { batch_rows: 2 }))).toMatchObject([2, 2, 1].map((accepted) => ({ accepted })));
  });

  test('an empty batch that breaks a row count is an error', async () => {
    const { outcomes } = await read(
      withSuite(suiteOf(['table_row_count_to_equal', { value: 5 }])),
      batchOf('csv', 'id\n'),
    );
    expect(String(outcomes[0])).toContain('has no records, which breaks expect_table_row_count_to_equal');
  });
});

describe('refusals', () => {
  test('nothing that is supported is refused', async () => {
    expect(await messages(withSuite(suiteOf(...cases.map(([name, kwargs]) => [name, kwargs]))))).toEqual([]);
  });

  test.each([
    ['column_kl_divergence_to_be_less_than', { column: 'id' }, 'it is not supported'],
    ['column_values_to_not_be_null', { column: 'id', row_condition: 'id > 1' }, '"row_condition" is not supported'],
    ['column_values_to_not_be_null', { column: 'colour' }, '"colour" is not declared'],
    ['column_values_to_not_be_null', { column: 'id', mostly: 95 }, '"mostly" cannot be 95'],
    ['column_values_to_be_in_set', { column: 'id' }, 'it needs "value_set"'],
    ['column_values_to_be_between', { column: 'id', min_value: '1; --' }, 'cannot be compared with INTEGER'],
    ['column_values_to_match_regex', { column: 'code', regex: '(?=A)' }, '(?='],
    ['column_values_to_match_strftime_format', { column: 'day', strftime_format: '%Q' }, '%Q'],
    ['column_values_to_be_of_type', { column: 'kind', type_: 'int64' }, 'is declared VARCHAR, not int64'],
    ['column_mean_to_be_between', { column: 'kind', min_value: 1 }, 'not a number'],
    ['table_row_count_to_equal', { value: { $PARAMETER: 'urn:x' } }, '$PARAMETER'],
  ])('%s %j', async (name, kwargs, why) => {
    const [message, ...more] = await messages(withSuite(suiteOf([name, kwargs])));
    expect(message).toContain(`expect_${name} is refused: `);
    expect(message).toContain(why);
    expect(more).toEqual([]);
  });

  test('a file that is no suite', async () => {
    expect(await messages(withSuite({ validations: [] }))).toEqual([
      expect.stringContaining('not a Great Expectations suite'),
    ]);
  });

  test('an endless source needs batch_rows for what needs a batch', async () => {
    const suite = suiteOf(
      ['column_values_to_not_be_null', { column: 'id' }],
      ['column_values_to_be_null', { column: 'id', mostly: 0.5 }],
      ['column_values_to_be_unique', { column: 'id' }],
    );
    const names = ['expect_column_values_to_be_null', 'expect_column_values_to_be_unique', 'reject_batch'];
    expect(await messages(withSuite(suite, { on_violation: 'reject_batch' }), true)).toEqual(
      names.map((name) => `${name} needs a batch, and this source has none`),
    );
    expect(await messages(withSuite(suite, { batch_rows: 100 }), true)).toEqual([]);
  });
});
