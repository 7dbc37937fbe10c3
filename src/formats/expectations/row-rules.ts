import { z } from 'zod';
import { FreshetError } from '../../error.ts';
import { literal } from '../../sql/quote.ts';
import { escapeRegExp } from '../readers/json-keys.ts';
import { isIn, type Operand, requireNumber, within } from './operands.ts';
import { column, type Definition, define, flag, type RowRule, range, valueSet } from './rule.ts';
import { isOfType } from './type-names.ts';

const mostly = z.number().min(0).max(1).default(1);
type Arguments<Shape extends z.ZodRawShape> = z.infer<z.ZodObject<Shape>>;

/** An expectation about the values of one column that are not NULL. */
function values<Shape extends z.ZodRawShape>(
  shape: Shape,
  holds: (operand: Operand, args: Arguments<Shape>) => string,
  more: Pick<RowRule, 'window'> = {},
): Definition {
  return define({ ...shape, column, mostly }, (args, operands) => {
    const common = args as { column: string; mostly: number };
    const operand = operands.column(common.column);
    const considered = `${operand.value} IS NOT NULL`;
    return {
      about: [operand],
      considered,
      holds: holds(operand, args as Arguments<Shape>),
      mostly: common.mostly,
      ...more,
    };
  });
}

function nullness(test: string): Definition {
  return define({ column, mostly }, (args, operands) => {
    const operand = operands.column(args.column);
    return { about: [operand], considered: 'true', holds: `${operand.value} ${test}`, mostly: args.mostly };
  });
}

function typed(name: string, types: string[], declared: Operand): undefined {
  if (types.some((type) => isOfType(declared.type, type))) return undefined;
  throw new FreshetError('invalid', `the column "${name}" is declared ${declared.type}, not ${types.join(' or ')}`);
}

function ordered(operator: string): Definition {
  const holds = ({ value }: Operand, { strictly }: { strictly?: boolean | undefined }): string =>
    `coalesce(${value} ${operator}${strictly ? '' : '='} lag(${value} IGNORE NULLS) OVER (ORDER BY __index), true)`;
  return values({ strictly: flag }, holds, { window: true });
}

const patterns = z.array(z.string()).min(1);
const matchOn = z.enum(['any', 'all']).default('any');
const matching = (operand: Operand, regexes: string[], on = 'any'): string =>
  regexes.map((regex) => `regexp_matches(${operand.text()}, ${literal(regex)})`).join(on === 'any' ? ' OR ' : ' AND ');
const like = (operand: Operand, pattern: string): string => `${operand.text()} LIKE ${literal(pattern)}`;
const length = (operand: Operand): string => `length(${operand.text()})`;

const DIGITS = new Map([
  ['%Y', '\\d{4}'],
  ['%y', '\\d\\d'],
  ['%f', '\\d{1,6}'],
  ['%%', '%'],
  ...['%m', '%d', '%H', '%I', '%M', '%S'].map((directive) => [directive, '\\d\\d?'] as const),
]);

/** DuckDB's strptime alone is laxer than Python's: it takes 24 for a full year, and spaces around a date. */
function formatted(text: string, format: string): string {
  const shape = format.replace(/%.|\s+|./gs, (part) => {
    if (part.startsWith('%')) return DIGITS.get(part) ?? '\\S.*';
    return part.trim() === '' ? '\\s+' : escapeRegExp(part);
  });
  return `regexp_full_match(${text}, ${literal(shape)}) AND try_strptime(${text}, ${literal(format)}) IS NOT NULL`;
}

/** Rows with some or all values missing may be left out. */
const skipping = {
  all_values_are_missing: ' OR ',
  both_values_are_missing: ' OR ',
  any_value_is_missing: ' AND ',
  either_value_is_missing: ' AND ',
  never: undefined,
  neither: undefined,
};
const several = {
  mostly,
  ignore_row_if: z.enum(Object.keys(skipping) as (keyof typeof skipping)[]).default('all_values_are_missing'),
};
const pair = { ...several, column_A: column, column_B: column };
const list = { ...several, column_list: z.array(column).min(1) };

function together(about: Operand[], args: Arguments<typeof several>, holds: string): RowRule {
  const joint = skipping[args.ignore_row_if];
  const considered = joint ? about.map(({ value }) => `${value} IS NOT NULL`).join(joint) : 'true';
  return { about, considered, holds, mostly: args.mostly };
}

const unique = (about: Operand[]): string => `count(*) OVER (PARTITION BY ${about.map(({ value }) => value)}) = 1`;

export const rowRules: Record<string, Definition> = {
  expect_column_values_to_not_be_null: nullness('IS NOT NULL'),
  expect_column_values_to_be_null: nullness('IS NULL'),
  expect_column_values_to_be_between: values(range, within),
  expect_column_values_to_be_in_set: values({ value_set: valueSet }, (it, args) => isIn(it, args.value_set)),
  expect_column_values_to_not_be_in_set: values(
    { value_set: valueSet },
    (it, args) => `NOT (${isIn(it, args.value_set)})`,
  ),
  expect_column_values_to_match_regex: values({ regex: z.string() }, (it, { regex }) => matching(it, [regex])),
  expect_column_values_to_not_match_regex: values(
    { regex: z.string() },
    (it, { regex }) => `NOT ${matching(it, [regex])}`,
  ),
  expect_column_values_to_match_regex_list: values({ regex_list: patterns, match_on: matchOn }, (it, args) =>
    matching(it, args.regex_list, args.match_on),
  ),
  expect_column_values_to_not_match_regex_list: values(
    { regex_list: patterns },
    (it, args) => `NOT (${matching(it, args.regex_list)})`,
  ),
  expect_column_values_to_match_like_pattern: values({ like_pattern: z.string() }, (it, args) =>
    like(it, args.like_pattern),
  ),
  expect_column_values_to_not_match_like_pattern: values(
    { like_pattern: z.string() },
    (it, args) => `NOT (${like(it, args.like_pattern)})`,
  ),
  expect_column_value_lengths_to_be_between: values(range, (it, args) =>
    within({ value: length(it), type: 'BIGINT' }, args),
  ),
  expect_column_value_lengths_to_equal: values({ value: z.number() }, (it, { value }) => `${length(it)} = ${value}`),
  expect_column_values_to_match_strftime_format: values({ strftime_format: z.string() }, (it, args) =>
    formatted(it.text(), args.strftime_format),
  ),
  expect_column_values_to_be_json_parseable: values({}, (it) => `json_valid(${it.text()})`),
  expect_column_values_to_be_of_type: define({ column, mostly, type_: z.string() }, (args, operands) =>
    typed(args.column, [args.type_], operands.column(args.column)),
  ),
  expect_column_values_to_be_in_type_list: define({ column, mostly, type_list: patterns }, (args, operands) =>
    typed(args.column, args.type_list, operands.column(args.column)),
  ),
  expect_column_values_to_be_unique: values({}, (it) => unique([it]), { window: true }),
  expect_column_values_to_be_increasing: ordered('>'),
  expect_column_values_to_be_decreasing: ordered('<'),
  expect_compound_columns_to_be_unique: define(list, (args, operands) => {
    const about = args.column_list.map((name) => operands.column(name));
    return { ...together(about, args, unique(about)), window: true };
  }),
  expect_multicolumn_sum_to_equal: define({ ...list, sum_total: z.number() }, (args, operands) => {
    const about = args.column_list.map((name) => operands.column(name));
    const terms = about.map((operand) => `${requireNumber(operand)}::DOUBLE`);
    return together(about, args, `${terms.join(' + ')} = ${args.sum_total}`);
  }),
  expect_column_pair_values_to_be_equal: define(pair, (args, operands) => {
    const [a, b] = [operands.column(args.column_A), operands.column(args.column_B)];
    return together([a, b], args, `${a.value} = ${b.value}`);
  }),
  expect_column_pair_values_a_to_be_greater_than_b: define({ ...pair, or_equal: flag }, (args, operands) => {
    const [a, b] = [operands.column(args.column_A), operands.column(args.column_B)];
    return together([a, b], args, `${a.value} >${args.or_equal ? '=' : ''} ${b.value}`);
  }),
};
