// One batch, and expectations about it with the ids of the rows that each must reject.
import { batchOf, schemaOf } from './harness.ts';

export const columns = {
  id: 'INTEGER',
  kind: 'VARCHAR',
  code: 'VARCHAR',
  price: 'DOUBLE',
  paid: 'DOUBLE',
  day: 'VARCHAR',
  ts: 'TIMESTAMP',
};

export const csv = `id,kind,code,price,paid,day,ts
1,book,AB-1,10,10,2024-01-05,2024-01-05 10:00:00
2,pen,AB-22,0,1,2024-02-30,2024-02-01 00:00:00
3,book,AB-1,20,15,24-03-01,2024-03-01 12:00:00
4,,é-4,,,2024-4-1,2023-12-31 23:59:59
5,toy,,50,,,
`;

const ALL = [1, 2, 3, 4, 5];
const header = Object.keys(columns);

export const cases: [name: string, kwargs: object, rejected: number[]][] = [
  ['column_values_to_not_be_null', { column: 'kind' }, [4]],
  ['column_values_to_not_be_null', { column: 'kind', mostly: 0.8 }, []],
  ['column_values_to_not_be_null', { column: 'paid', mostly: 0.8 }, [4, 5]],
  ['column_values_to_be_null', { column: 'paid' }, [1, 2, 3]],
  ['column_values_to_be_between', { column: 'price', min_value: 0, max_value: 20 }, [5]],
  ['column_values_to_be_between', { column: 'price', min_value: 0, max_value: null, strict_min: true }, [2]],
  ['column_values_to_be_between', { column: 'price', max_value: 20, strict_max: true }, [3, 5]],
  ['column_values_to_be_between', { column: 'price', max_value: 20, mostly: 0.75 }, []],
  ['column_values_to_be_between', { column: 'price', max_value: 20, mostly: 0.76 }, [5]],
  ['column_values_to_be_between', { column: 'id', min_value: 1.5 }, [1]],
  [
    'column_values_to_be_between',
    { column: 'ts', min_value: '2024-01-01T00:00:00', max_value: '2024-02-01T00:00:00' },
    [3, 4],
  ],
  ['column_values_to_be_in_set', { column: 'kind', value_set: ['book', 'pen', "it's"] }, [5]],
  ['column_values_to_be_in_set', { column: 'id', value_set: [1, 2.5, 4] }, [2, 3, 5]],
  ['column_values_to_not_be_in_set', { column: 'kind', value_set: ['book'] }, [1, 3]],
  ['column_values_to_match_regex', { column: 'code', regex: 'B-\\d$' }, [2, 4]],
  ['column_values_to_match_regex', { column: 'id', regex: '[1-4]' }, [5]],
  ['column_values_to_not_match_regex', { column: 'code', regex: '^AB' }, [1, 2, 3]],
  ['column_values_to_match_regex_list', { column: 'code', regex_list: ['^A', '2'] }, [4]],
  ['column_values_to_match_regex_list', { column: 'code', regex_list: ['^A', '2'], match_on: 'all' }, [1, 3, 4]],
  ['column_values_to_not_match_regex_list', { column: 'code', regex_list: ['4', '2'] }, [2, 4]],
  ['column_value_lengths_to_be_between', { column: 'code', min_value: 4, max_value: 4 }, [2, 4]],
  ['column_value_lengths_to_equal', { column: 'code', value: 3 }, [1, 2, 3]],
  ['column_values_to_match_strftime_format', { column: 'day', strftime_format: '%Y-%m-%d' }, [2, 3]],
  ['column_values_to_be_json_parseable', { column: 'kind' }, [1, 2, 3, 5]],
  ['column_values_to_be_of_type', { column: 'id', type_: 'int64' }, []],
  ['column_values_to_be_in_type_list', { column: 'price', type_list: ['int64', 'float64'] }, []],
  ['column_values_to_be_unique', { column: 'id' }, []],
  ['column_values_to_be_unique', { column: 'code' }, [1, 3]],
  ['column_values_to_be_unique', { column: 'paid' }, []],
  ['column_values_to_be_unique', { column: 'code', mostly: 0.5 }, []],
  ['column_values_to_be_increasing', { column: 'price' }, [2]],
  ['column_values_to_be_decreasing', { column: 'price', strictly: true }, [3, 5]],
  ['compound_columns_to_be_unique', { column_list: ['kind', 'code'] }, [1, 3]],
  ['compound_columns_to_be_unique', { column_list: ['kind', 'price'] }, []],
  [
    'multicolumn_sum_to_equal',
    { column_list: ['price', 'paid'], sum_total: 20, ignore_row_if: 'any_value_is_missing' },
    [2, 3],
  ],
  ['column_pair_values_to_be_equal', { column_A: 'price', column_B: 'paid' }, [2, 3, 5]],
  [
    'column_pair_values_a_to_be_greater_than_b',
    { column_A: 'price', column_B: 'paid', or_equal: true, ignore_row_if: 'either_value_is_missing' },
    [2],
  ],
  ['table_row_count_to_be_between', { min_value: 5, max_value: 9 }, []],
  ['table_row_count_to_be_between', { max_value: 4 }, ALL],
  ['table_row_count_to_equal', { value: 6 }, ALL],
  ['table_column_count_to_equal', { value: 7 }, []],
  ['table_column_count_to_be_between', { min_value: 8 }, ALL],
  ['column_to_exist', { column: 'code', column_index: 2 }, []],
  ['column_to_exist', { column: 'code', column_index: 1 }, ALL],
  ['column_to_exist', { column: 'colour' }, ALL],
  ['table_columns_to_match_ordered_list', { column_list: header }, []],
  ['table_columns_to_match_ordered_list', { column_list: header.toReversed() }, ALL],
  ['table_columns_to_match_set', { column_set: header.toReversed() }, []],
  ['table_columns_to_match_set', { column_set: ['id'] }, ALL],
  ['table_columns_to_match_set', { column_set: ['id'], exact_match: false }, []],
  ['column_mean_to_be_between', { column: 'price', min_value: 20, max_value: 20 }, []],
  ['column_mean_to_be_between', { column: 'price', min_value: 20, strict_min: true }, ALL],
  ['column_median_to_be_between', { column: 'price', min_value: 15, max_value: 15 }, []],
  ['column_stdev_to_be_between', { column: 'price', min_value: 21.6, max_value: 21.7 }, []],
  ['column_sum_to_be_between', { column: 'price', max_value: 79 }, ALL],
  ['column_min_to_be_between', { column: 'price', min_value: 1 }, ALL],
  ['column_max_to_be_between', { column: 'ts', max_value: '2024-03-02T00:00:00' }, []],
  ['column_unique_value_count_to_be_between', { column: 'kind', min_value: 3, max_value: 3 }, []],
  ['column_proportion_of_unique_values_to_be_between', { column: 'kind', min_value: 0.75, max_value: 0.75 }, []],
  ['column_proportion_of_non_null_values_to_be_between', { column: 'paid', min_value: 0.61 }, ALL],
  ['column_distinct_values_to_be_in_set', { column: 'kind', value_set: ['book', 'pen', 'toy', 'ink'] }, []],
  ['column_distinct_values_to_be_in_set', { column: 'kind', value_set: ['book'] }, ALL],
  ['column_distinct_values_to_contain_set', { column: 'kind', value_set: ['book'] }, []],
  ['column_distinct_values_to_contain_set', { column: 'kind', value_set: ['ink'] }, ALL],
  ['column_distinct_values_to_equal_set', { column: 'id', value_set: ALL }, []],
  ['column_distinct_values_to_equal_set', { column: 'id', value_set: [...ALL, 6] }, ALL],
];

export function suiteOf(...expectations: [name: string, kwargs: object][]) {
  return { name: 'suite', expectations: expectations.map(([name, kwargs]) => ({ type: `expect_${name}`, kwargs })) };
}

/** The ids of the rows that one expectation rejects. */
export async function rejectedBy(read, name: string, kwargs: object, smallBytes?: number) {
  const schema = schemaOf(columns, {}, { suite: suiteOf([name, kwargs]) });
  const { rejects, outcomes } = await read(schema, batchOf('csv', csv), smallBytes);
  if (outcomes[0] instanceof Error) throw outcomes[0];
  return rejects.map(({ raw }) => Number.parseInt(raw, 10));
}
