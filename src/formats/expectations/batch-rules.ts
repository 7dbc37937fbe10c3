import { z } from 'zod';
import { literal, literalList } from '../../sql/quote.ts';
import { isIn, type Operand, requireNumber, within } from './operands.ts';
import {
  type BatchRule,
  column,
  type Definition,
  define,
  flag,
  type Range,
  range,
  type Value,
  valueSet,
} from './rule.ts';

/** `type` is that of the aggregate, where it is not a number. */
function aggregate(
  what: string,
  sql: (operand: Operand) => string,
  type = (_: Operand): string => 'DOUBLE',
): Definition {
  return define({ column, ...range }, (args, operands) => {
    const operand = operands.column(args.column);
    return {
      what: `the ${what} of column "${operand.name}"`,
      observed: `SELECT ${sql(operand)} FROM __batch`,
      holds: (value) => within({ value, type: type(operand) }, args),
    };
  });
}

const numeric = (name: string) => (operand: Operand) => `${name}(${requireNumber(operand)}::DOUBLE)`;

/** The first few values that should not be there, or that should and are not. */
function distinct(sides: ('stray' | 'absent')[]): Definition {
  return define({ column, value_set: valueSet }, (args, operands) => {
    const operand = operands.column(args.column);
    const { name, value } = operand;
    const absent = (one: Value): string => `if(bool_or(${isIn(operand, [one])}), NULL, ${literal(String(one))})`;
    const lists = {
      stray: `list(DISTINCT ${value}::VARCHAR) FILTER (${value} IS NOT NULL AND NOT (${isIn(operand, args.value_set)}))`,
      absent: `[${args.value_set.filter((one) => one !== null).map(absent)}]::VARCHAR[]`,
    };
    const wrong = `list_sort(list_distinct(list_concat(${sides.map((side) => lists[side])}, [])))[:5]`;
    return {
      what: `the list of ${sides.join(' or ')} values of column "${name}"`,
      observed: `SELECT any_value(__wrong) FROM (SELECT ${wrong} AS __wrong FROM __batch)`,
      holds: (observed) => `len(${observed}) = 0`,
    };
  });
}

function rowCount(bounds: Range): BatchRule {
  const least = Number(bounds.min_value ?? -1);
  return {
    what: 'the number of rows',
    observed: 'SELECT count(*) FROM __batch',
    holds: (value) => within({ value, type: 'BIGINT' }, bounds),
    failsEmpty: least > 0 || (least === 0 && bounds.strict_min === true),
  };
}

/** Names are compared as headers are matched with columns. */
const plain = (names: string): string =>
  `list_transform(${names}, lambda __name: regexp_replace(lower(trim(__name)), '[-\\s_]+', '_', 'g'))`;
const wanted = (names: string[]): string => plain(`${literalList(names)}::VARCHAR[]`);

/** A batch has each field that any of its records has, in the order in which they first appear. */
function fields(holds: (names: string) => string): BatchRule {
  return {
    what: 'the list of fields',
    observed: `SELECT coalesce(list(__name ORDER BY __first), []) FROM (
      SELECT arg_min(__name, (__index, __at)) AS __name, min((__index, __at)) AS __first FROM (
        SELECT unnest(__names) AS __name, generate_subscripts(__names, 1) AS __at, __index
        FROM (SELECT __names, min(__index) AS __index FROM __batch GROUP BY __names)
      ) GROUP BY lower(__name))`,
    holds: (observed) => holds(plain(observed)),
    names: true,
  };
}

const exactly = ({ value }: { value: number }): Range => ({ min_value: value, max_value: value });
const fieldCount = (bounds: Range): BatchRule =>
  fields((names) => within({ value: `len(${names})`, type: 'BIGINT' }, bounds));

export const batchRules: Record<string, Definition> = {
  expect_table_row_count_to_be_between: define(range, rowCount),
  expect_table_row_count_to_equal: define({ value: z.number() }, (args) => rowCount(exactly(args))),
  expect_table_column_count_to_be_between: define(range, fieldCount),
  expect_table_column_count_to_equal: define({ value: z.number() }, (args) => fieldCount(exactly(args))),
  expect_column_to_exist: define({ column, column_index: z.int().min(0).optional() }, ({ column, column_index }) =>
    fields((names) => {
      const position = `list_position(${names}, ${wanted([column])}[1])`;
      return column_index === undefined ? `${position} > 0` : `${position} = ${column_index + 1}`;
    }),
  ),
  expect_table_columns_to_match_ordered_list: define({ column_list: z.array(column) }, (args) =>
    fields((names) => `${names} = ${wanted(args.column_list)}`),
  ),
  expect_table_columns_to_match_set: define({ column_set: z.array(column), exact_match: flag }, (args) =>
    fields((names) => {
      const set = wanted(args.column_set);
      return `list_has_all(${names}, ${set})${args.exact_match === false ? '' : ` AND list_has_all(${set}, ${names})`}`;
    }),
  ),
  expect_column_mean_to_be_between: aggregate('mean', numeric('avg')),
  expect_column_median_to_be_between: aggregate('median', numeric('median')),
  expect_column_stdev_to_be_between: aggregate('standard deviation', numeric('stddev_samp')),
  expect_column_sum_to_be_between: aggregate('sum', (operand) => `coalesce(${numeric('fsum')(operand)}, 0)`),
  expect_column_min_to_be_between: aggregate(
    'minimum',
    ({ value }) => `min(${value})`,
    ({ type }) => type,
  ),
  expect_column_max_to_be_between: aggregate(
    'maximum',
    ({ value }) => `max(${value})`,
    ({ type }) => type,
  ),
  expect_column_unique_value_count_to_be_between: aggregate(
    'number of distinct values',
    ({ value }) => `count(DISTINCT ${value})`,
  ),
  expect_column_proportion_of_unique_values_to_be_between: aggregate(
    'share of distinct values',
    ({ value }) => `count(DISTINCT ${value}) / greatest(count(${value}), 1)`,
  ),
  expect_column_proportion_of_non_null_values_to_be_between: aggregate(
    'filled share',
    ({ value }) => `count(${value}) / count(*)`,
  ),
  expect_column_distinct_values_to_be_in_set: distinct(['stray']),
  expect_column_distinct_values_to_contain_set: distinct(['absent']),
  expect_column_distinct_values_to_equal_set: distinct(['stray', 'absent']),
};
