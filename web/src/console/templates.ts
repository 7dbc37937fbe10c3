// SQL to start from. `${name}` marks a blank, as in CodeMirror's snippets.
import type { RelationInfo } from '../../../src/api.ts';
import { nameSql } from './dialect.ts';

export const tableFunctions = [
  'TUMBLE(${relation}, ${time}, INTERVAL ${1 MINUTE})',
  'HOP(${relation}, ${time}, INTERVAL ${5 SECOND}, INTERVAL ${1 MINUTE})',
  'SESSION(${relation}, ${time}, INTERVAL ${30 MINUTE}, ${key})',
  'LAST_WINDOW(${view})',
];

/** Freshet's, and then those of DuckDB's that analyses use most. */
export const functions = [
  'geohash(${lat}, ${lon}, ${length})',
  'geohash_center(${hash})',
  'distance_m(${lat1}, ${lon1}, ${lat2}, ${lon2})',
  'parse_kv(${text})',
  "watermark('${stream}')",
  ...['sum', 'avg', 'min', 'max', 'median', 'stddev', 'any_value', 'list', 'abs', 'floor', 'approx_count_distinct'].map(
    (name) => `${name}(\${value})`,
  ),
  ...['lower', 'upper', 'length'].map((name) => `${name}(\${text})`),
  'count(${*})',
  'count_if(${condition})',
  'arg_max(${value}, ${by})',
  'arg_min(${value}, ${by})',
  'quantile_cont(${value}, ${fraction})',
  'round(${value}, ${digits})',
  'coalesce(${value}, ${otherwise})',
  'contains(${text}, ${part})',
  'regexp_matches(${text}, ${pattern})',
  'regexp_extract(${text}, ${pattern})',
  'split_part(${text}, ${separator}, ${index})',
  "date_trunc('${hour}', ${time})",
  "strftime(${time}, '${format}')",
  'now()',
  'row_number()',
];

export function withoutBlanks(template: string): string {
  return template.replace(/\$\{(.*?)\}/g, '$1');
}

export function requiredParameters({ parameters = [] }: RelationInfo): NonNullable<RelationInfo['parameters']> {
  return parameters.filter(({ required }) => required);
}

/** The relation in a FROM clause. Only Freshet's own have a dot in their name. */
export function fromTemplate(relation: RelationInfo): string {
  const name = relation.name.split('.').map(nameSql).join('.');
  const blanks = requiredParameters(relation).map(({ name }) => `${nameSql(name)} := \${${name}}`);
  return blanks.length > 0 ? `${name}(${blanks.join(', ')})` : name;
}

/** Some of its rows: the newest, unless it is a query, which has its own order. */
export function rowsTemplate(relation: RelationInfo): string {
  const { time, kind } = relation;
  const order = time && kind !== 'query' ? `\nORDER BY ${nameSql(time).replace(/[{}]/g, '\\$&')} DESC` : '';
  return `SELECT *\nFROM ${fromTemplate(relation)}${order}\nLIMIT 100`;
}
