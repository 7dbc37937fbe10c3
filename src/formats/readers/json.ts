import { literal } from '../../sql/quote.ts';
import { members } from '../convert/convert.ts';
import type { DeclaredColumn } from '../schema.ts';
import { escapeRegExp } from './json-keys.ts';
import { extend, type Field, NO_COLUMN, type Reader } from './reader.ts';

/** The definition of what a line of JSON means. Of a key in several letter cases, the declared one wins. */
export function jsonReader(lines: string, columns: DeclaredColumn[], thorough: boolean): Reader {
  const shape = columns.map(({ name, type }) => `${JSON.stringify(name)}: "${type === 'JSON' ? type : 'VARCHAR'}"`);
  const exact = (i: number): string => `struct_extract_at(__exact, ${i + 1})::VARCHAR`;
  const opens = "(prefix(__raw, '{') OR regexp_matches(__raw, '^\\s*\\{'))";
  const fields = new Map<string, Field>();
  const texts = columns.map(({ name, type }, i) => {
    const other = `CASE WHEN __at${i} IS NOT NULL THEN ${members('__object', '$.*', type)}[__at${i}] END`;
    fields.set(name, {
      text: withAllDigits(`__field${i}`, name, type),
      missing: `__field${i} IS NULL AND __at${i} IS NULL`,
    });
    return `coalesce(${exact(i)}, ${other}) AS __field${i}`;
  });
  const anyNull = columns.map((_, i) => `${exact(i)} IS NULL`).join(' OR ');
  const select = extend(
    lines,
    // Without the test, a line that is not JSON makes the statement throw.
    [`CASE WHEN ${opens}${thorough ? ' AND json_valid(__raw)' : ''} THEN __raw END AS __object`],
    [`json_transform(__object, ${literal(`{${shape.join(', ')}}`)}) AS __exact`],
    [`CASE WHEN ${anyNull} THEN list_transform(json_keys(__object), lambda __key: lower(__key)) END AS __keys`],
    columns.map(({ name }, i) => `list_position(__keys, lower(${literal(name)})) AS __at${i}`),
    texts,
  );
  const problems: Reader['problems'] = [
    ['__object IS NULL', "if(json_valid(__raw), 'it is not a JSON object', 'it is not valid JSON')"],
  ];
  if (columns.some((column) => column.default === undefined)) {
    problems.push([[...fields.values()].map(({ missing }) => missing).join(' AND '), literal(NO_COLUMN)]);
  }
  return { select, fields, problems, names: 'json_keys(__object)' };
}

/** Whether a column can hold more digits than survive DuckDB's JSON parser, which reads fractions as doubles. */
export function outlastsDouble(type: string): boolean {
  return Number(/^DECIMAL\((\d+), ?[1-9]\d*\)$/.exec(type)?.[1]) > 15;
}

function withAllDigits(text: string, name: string, type: string): string {
  if (!outlastsDouble(type)) return text;
  const pattern = literal(`(?i)"${escapeRegExp(name)}"\\s*:\\s*(-?[\\d.]{16,}(?:e[-+]?\\d+)?)`);
  const same = `lambda __digits: try_cast(__digits AS DOUBLE) = try_cast(${text} AS DOUBLE)`;
  return `coalesce(list_filter(regexp_extract_all(__object, ${pattern}, 1), ${same})[1], ${text})`;
}
