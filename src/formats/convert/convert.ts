// Text to a declared type, as SQL. Text that does not fit gives NULL, and never an error.
import { identifier, literal, literalList } from '../../sql/quote.ts';
import { type DataType, parseType } from '../../sql/types.ts';
import type { FormatOptions } from '../options.ts';
import { type Dialect, having, trimmed } from './dialect.ts';
import { kindOf } from './kinds.ts';
import { AMBIGUOUS_NUMBER, finite, toFraction, toInteger, wholeDouble } from './numbers.ts';
import { AMBIGUOUS_DATE } from './time-spellings.ts';
import { plainEpoch, toTime } from './times.ts';

export function convert(text: string, type: string, dialect: Dialect): string {
  const parsed = parseType(type);
  if (parsed.kind === 'scalar') return scalar(text, type, dialect);
  const valid = `CASE WHEN json_valid(${text}) THEN ${text} END`;
  return having(
    'read',
    having('json', valid, (json) => nested(json, parsed, dialect, 0)),
    (read) => {
      return `CASE WHEN ${read}.fits THEN try_cast(${read}.value AS ${type}) END`;
    },
  );
}

/** Whether a column whose first value starts like `sample` is best read through `convertDouble`. */
export function fitsDouble(type: string, sample: string, options: FormatOptions): boolean {
  const epoch = kindOf(type) === 'time' && type !== 'TIMESTAMP_NS' && options.time_format === undefined;
  const number = /^-?\d{1,15}(?![-\d/:])(?!\.\d+\.)/.test(sample);
  return number && (type === 'DOUBLE' || kindOf(type) === 'integer' || epoch);
}

/** The value that `convert` gives for a number, where the double alone proves it. */
export function convertDouble(double: string, type: string, dialect: Dialect): string {
  const kind = kindOf(type);
  if (kind === 'time') return plainEpoch(double, type, dialect);
  return kind === 'integer' ? wholeDouble(double, type) : finite(double, type);
}

/** DuckDB makes a join of IN and of `list_contains`, which loses the order of the rows. */
function isOneOf(text: string, texts: string[]): string {
  return `(list_position(${literalList(texts)}, ${text}) IS NOT NULL)`;
}

/** NULL in place of its other spellings. */
export function withoutNulls(text: string, { options }: Dialect): string {
  if (options.null_values === undefined) return text;
  const spellings = options.null_values.split(',').map((spelling) => spelling.trim());
  return `CASE WHEN NOT ${isOneOf(text, spellings)} THEN ${text} END`;
}

/** What a reject says of text that does not convert, after quoting it. */
export function misfit(text: string, type: string, dialect: Dialect): string {
  const hint = literal(` is not a valid ${shortName(type)}; if it means NULL, name it in null_values`);
  return `CASE WHEN ${isOneOf(`lower(${text})`, NULL_LIKE)} THEN ${hint} ELSE ${misspelling(text, type, dialect)} END`;
}

export const NULL_LIKE = ['-', '?', 'na', 'n/a', '#n/a', 'nan', 'null', 'none', 'nil', '\\n'];
const shortName = (type: string): string => type.replace('TIMESTAMP WITH TIME ZONE', 'TIMESTAMPTZ');

function misspelling(text: string, type: string, { options }: Dialect): string {
  const kind = kindOf(type);
  const plain = literal(` is not a valid ${shortName(type)}`);
  if (kind === 'time') {
    return `CASE WHEN ${!options.date_order} AND regexp_matches(${text}, '${AMBIGUOUS_DATE}')
      THEN ' is ambiguous; set date_order to ''day_first'' or ''month_first'''
      ELSE ${plain} || '; set time_format or epoch for another spelling' END`;
  }
  if ((kind !== 'integer' && kind !== 'fraction') || options.decimal_mark) return plain;
  return `CASE WHEN regexp_full_match(${text}, '${AMBIGUOUS_NUMBER}') THEN ' is ambiguous; set decimal_mark' ELSE ${plain} END`;
}

function scalar(text: string, type: string, dialect: Dialect): string {
  switch (kindOf(type)) {
    case 'text':
      return text;
    case 'integer':
      return toInteger(text, type, dialect);
    case 'fraction':
      return toFraction(text, type, dialect);
    case 'time':
      return toTime(text, type, dialect);
    case 'json':
      return `CASE WHEN json_valid(${text}) THEN try_cast(${text} AS JSON) END`;
    case 'boolean': {
      const spelled = `try_cast(regexp_replace(${trimmed(text)}, '^([01])\\.0+$', '\\1') AS BOOLEAN)`;
      return `coalesce(try_cast(${text} AS BOOLEAN)${dialect.thorough ? `, ${spelled}` : ''})`;
    }
    case 'other':
      if (type !== 'TIME') return `try_cast(${text} AS ${type})`;
      return `coalesce(try_cast(${text} AS TIME), try_strptime(${text}, ['%I:%M %p', '%I:%M:%S %p'])::TIME)`;
  }
}

/** The members of a JSON value as text. Those for a JSON column keep their quotes. */
export function members(json: string, path: string, type: string): string {
  if (type !== 'JSON') return `json_extract_string(${json}, '${path}')`;
  return `list_transform(json_extract(${json}, '${path}'), lambda __member: nullif(__member::VARCHAR, 'null'))`;
}

/** A struct of the `value` of valid JSON text, and whether every part of it `fits`. */
function nested(json: string, type: Exclude<DataType, { kind: 'scalar' }>, dialect: Dialect, depth: number): string {
  const part = (text: string, inner: DataType): string =>
    having(`text${depth}`, withoutNulls(text, dialect), (value) => {
      if (inner.kind !== 'scalar') {
        const valid = `CASE WHEN json_valid(${value}) THEN ${value} END`;
        const read = having(`json${depth}`, valid, (text) => nested(text, inner, dialect, depth + 1));
        return having(`part${depth}`, read, (it) => `{value: ${it}.value, fits: ${value} IS NULL OR ${it}.fits}`);
      }
      const read = scalar(value, inner.name, { ...dialect, format: 'json' });
      return having(`part${depth}`, read, (it) => `{value: ${it}, fits: ${value} IS NULL OR ${it} IS NOT NULL}`);
    });
  const texts = (path: string, inner: DataType): string =>
    members(json, path, inner.kind === 'scalar' ? inner.name : '');
  const whole = (shape: string, value: string, fits: string): string =>
    `{value: CASE WHEN ${json} IS NOT NULL THEN ${value} END, fits: coalesce(json_type(${json}) = '${shape}' AND ${fits}, false)}`;
  if (type.kind === 'struct') {
    const names = type.fields.map(({ name }) => identifier(name));
    const source = `{keys: list_transform(json_keys(${json}), lambda __key: lower(__key)), texts: ${members(json, '$.*', '')}}`;
    const parts = having(`object${depth}`, source, (object) => {
      const fields = type.fields.map(({ name, type: inner }, i) => {
        const all = inner.kind === 'scalar' && inner.name === 'JSON' ? texts('$.*', inner) : `${object}.texts`;
        return `${names[i]}: ${part(`${all}[list_position(${object}.keys, lower(${literal(name)}))]`, inner)}`;
      });
      return `{${fields.join(', ')}}`;
    });
    return having(`parts${depth}`, parts, (it) => {
      const value = `{${names.map((name) => `${name}: ${it}.${name}.value`).join(', ')}}`;
      return whole('OBJECT', value, names.map((name) => `${it}.${name}.fits`).join(' AND '));
    });
  }
  const each = (list: string, inner: DataType): string =>
    `list_transform(${list}, lambda __item${depth}: ${part(`__item${depth}`, inner)})`;
  const values = (parts: string): string => `list_transform(${parts}, lambda __one: __one.value)`;
  const allFit = (parts: string): string => `len(list_filter(${parts}, lambda __one: NOT __one.fits)) = 0`;
  if (type.kind === 'list') {
    const parts = each(texts('$[*]', type.element), type.element);
    return having(`parts${depth}`, parts, (it) => whole('ARRAY', values(it), allFit(it)));
  }
  const entries = `{keys: ${each(`json_keys(${json})`, type.key)}, values: ${each(texts('$.*', type.value), type.value)}}`;
  return having(`parts${depth}`, entries, (it) => {
    const map = `try(map(${values(`${it}.keys`)}, ${values(`${it}.values`)}))`;
    return whole('OBJECT', map, `${allFit(`${it}.values`)} AND ${map} IS NOT NULL`);
  });
}
