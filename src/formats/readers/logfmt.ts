import { literal } from '../../sql/quote.ts';
import type { DeclaredColumn } from '../schema.ts';
import { extend, type Field, NO_COLUMN, type Reader } from './reader.ts';

/** Characters that Unicode sets aside for a program's own use. They hide quoted spaces and escapes for a moment. */
const [SPACE, QUOTE, BACKSLASH] = ['\ufdd0', '\ufdd1', '\ufdd2'].map(literal);

/** The line with a space at each end, and none inside quotes. */
function pairs(): string {
  const hide = (piece: string): string => `replace(${piece}, ' ', ${SPACE})`;
  const few = [1, 2, 3, 4, 5].map((i) => (i % 2 === 0 ? hide(`__pieces[${i}]`) : `__pieces[${i}]`));
  const many = `list_transform(__pieces, lambda __piece, __i: if(__i % 2 = 0, ${hide('__piece')}, __piece))`;
  return `' ' || CASE WHEN len(__pieces) = 1 THEN __pieces[1] WHEN len(__pieces) <= 5 THEN concat_ws('"', ${few.join(', ')})
    ELSE array_to_string(${many}, '"') END || ' '`;
}

/** A key without a value is a true boolean. */
function search(key: string, type: string): string {
  const start = `nullif(instr(__lower, ${literal(` ${key}=`)}), 0) + ${[...key].length + 2}`;
  const value = `string_split(substr(__pairs, ${start}), ' ')[1]`;
  return type === 'BOOLEAN' ? `coalesce(${value}, if(contains(__lower, ${literal(` ${key} `)}), 'true', NULL))` : value;
}

function textOf(value: string): string {
  const shown = `replace(replace(replace(${value}, ${SPACE}, ' '), ${QUOTE}, '\\"'), ${BACKSLASH}, '\\\\')`;
  return `CASE WHEN NOT __escapes AND NOT contains(${value}, '"') THEN nullif(${value}, '')
    WHEN NOT prefix(${value}, '"') THEN nullif(${shown}, '')
    WHEN NOT __escapes THEN replace(replace(${value}, ${SPACE}, ' '), '"', '')
    WHEN json_valid(${shown}) THEN ${shown} ->> '$'
    ELSE replace(replace(${shown}, '\\"', ${QUOTE}), '"', '').replace(${QUOTE}, '"') END`;
}

export function logfmtReader(lines: string, columns: DeclaredColumn[]): Reader {
  const hidden = `CASE WHEN __escapes THEN replace(replace(__raw, '\\\\', ${BACKSLASH}), '\\"', ${QUOTE}) ELSE __raw END`;
  const split = `string_split(${hidden}, '"')`;
  const untabbed = `list_transform(${split}, lambda __piece, __i: if(__i % 2 = 1, replace(__piece, chr(9), ' '), __piece))`;
  const each = (sql: (i: number, column: DeclaredColumn) => string): string[] =>
    columns.map((column, i) => sql(i, column));
  // Only keys start with a space among the parts. A line is searched for a key in another case, or a value with "=".
  const plain = (i: number): string => `NOT prefix(__parts[__at${i} + 1], ' ') AND prefix(__parts[__at${i} + 2], ' ')`;
  const select = extend(
    lines,
    ["contains(__raw, '\\') AS __escapes"],
    [`CASE WHEN contains(__raw, chr(9)) THEN ${untabbed} ELSE ${split} END AS __pieces`],
    [`${pairs()} AS __pairs`],
    ["string_split(replace(__pairs, ' ', '= '), '=') AS __parts"],
    each((i, { name }) => `list_position(__parts, ${literal(` ${name}`)}) AS __at${i}`),
    each((i) => `CASE WHEN ${plain(i)} THEN __parts[__at${i} + 1] END AS __plain${i}`),
    [`CASE WHEN ${each((i) => `__plain${i} IS NULL`).join(' OR ')} THEN lower(__pairs) END AS __lower`],
    each((i, { name, type }) => `coalesce(__plain${i}, ${search(name.toLowerCase(), type)}) AS __value${i}`),
  );
  const fields = columns.map(({ name }, i): [string, Field] => [
    name,
    { text: textOf(`__value${i}`), missing: `__value${i} IS NULL` },
  ]);
  return {
    select,
    fields: new Map(fields),
    problems: [
      ['len(__pieces) % 2 = 0', "'a quote is not closed'"],
      [each((i) => `__value${i} IS NULL`).join(' AND '), literal(NO_COLUMN)],
    ],
    names: "regexp_extract_all(__pairs, ' ([^ =]+)=', 1)",
  };
}
