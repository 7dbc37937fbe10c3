// Lines are taken apart by splitting at quotes and spaces, which is many times faster than a regular expression.
import { literal } from '../../sql/quote.ts';
import type { DeclaredColumn } from '../schema.ts';
import { extend, type Field, type Reader } from './reader.ts';

/** Gives the same six pieces as splitting at quotes does, for a line with quotes inside its fields. */
const PIECES = String.raw`^([^"]*)"((?:\\.|[^\\])*?)"( (?:\d{3}|-) [^"]*)(?:"((?:\\.|[^"\\])*)"?([^"]*)(?:"((?:\\.|[^"\\])*))?)?`;

const FIELDS = new Map([
  ['ip', '__head[1]'],
  ['user', "CASE WHEN len(__head) = 6 THEN __head[3] ELSE array_to_string(__head[3:-4], ' ') END"],
  ['ts', "split_part(split_part(__pieces[1], ' [', -1), ']', 1)"],
  ['method', 'CASE WHEN __http THEN __request[1] END'],
  [
    'path',
    `CASE WHEN NOT __http THEN NULL WHEN len(__request) = 3 AND __versioned THEN __request[2]
      ELSE trim(array_to_string(__request[2:if(__versioned, -2, -1)], ' ')) END`,
  ],
  ['protocol', 'CASE WHEN __http AND __versioned THEN __request[-1] END'],
  ['status', '__tail[2]'],
  ['bytes', '__tail[3]'],
  ['referrer', 'CASE WHEN __combined THEN __pieces[4] END'],
  ['user_agent', "CASE WHEN __combined AND __pieces[5] = ' ' THEN __pieces[6] END"],
]);

export const accessLogFields = [...FIELDS.keys()];

export function accessLogReader(lines: string, columns: DeclaredColumn[]): Reader {
  const groups = ['a', 'b', 'c', 'd', 'e', 'f'];
  const matched = `regexp_extract(__raw, ${literal(PIECES)}, [${groups.map(literal).join(', ')}])`;
  const pieces = `list_transform([${matched}], lambda __match: [${groups.map((name) => `__match.${name}`).join(', ')}])[1]`;
  const select = extend(
    lines,
    [`string_split(__raw, '"') AS __split`],
    [`CASE WHEN __split[3] LIKE ' ___ %' AND NOT contains(__raw, '\\') THEN __split ELSE ${pieces} END AS __pieces`],
    ['__head', '__request', '__tail'].map((name, i) => `string_split(__pieces[${i + 1}], ' ') AS ${name}`),
    [
      "len(__request) > 2 AND prefix(__request[-1], 'HTTP/') AS __versioned",
      "len(__tail) = 4 AND __tail[4] = '' AS __combined",
    ],
    [
      `CASE WHEN len(__request) < 2 OR NOT (__versioned OR prefix(__request[2], '/')) THEN false
        WHEN __request[1] = 'GET' THEN true ELSE regexp_full_match(__request[1], '[A-Za-z][A-Za-z_-]*') END AS __http`,
    ],
    [...FIELDS].map(([name, value]) => `${value} AS __${name}_field`),
  );
  const fields = new Map<string, Field>();
  for (const { name } of columns) {
    const field = `__${name.toLowerCase()}_field`;
    if (FIELDS.has(name.toLowerCase()))
      fields.set(name, { text: `CASE WHEN ${field} <> '-' AND ${field} <> '' THEN ${field} END` });
  }
  const head =
    "(len(__head) = 6 OR len(__head) > 6 AND __head[2] = '-') AND prefix(__head[-3], '[') AND suffix(__pieces[1], '] ')";
  const problem = `NOT coalesce(${head} AND len(__tail) > 2, false)`;
  return { select, fields, problems: [[problem, "'it is not a line of a common or combined access log'"]] };
}
