import { literal } from '../../sql/quote.ts';
import type { DeclaredColumn } from '../schema.ts';
import { extend, type Field, NO_COLUMN, type Reader } from './reader.ts';

/** Characters that Unicode sets aside for a program's own use. They hide quoted spaces and escapes for a moment. */
const [SPACE, QUOTE, BACKSLASH] = ['\ufdd0', '\ufdd1', '\ufdd2'].map(literal);

export function logfmtReader(lines: string, columns: DeclaredColumn[]): Reader {
  const hidden = `CASE WHEN contains(__raw, '\\') THEN replace(replace(__raw, '\\\\', ${BACKSLASH}), '\\"', ${QUOTE}) ELSE __raw END`;
  const protect = `lambda __piece, __i: CASE WHEN __i % 2 = 0 THEN replace(__piece, ' ', ${SPACE}) ELSE __piece END`;
  const fields = new Map<string, Field>();
  const values = columns.map(({ name, type }, i) => {
    const value = `__value${i}`;
    const shown = `replace(replace(replace(${value}, ${SPACE}, ' '), ${QUOTE}, '\\"'), ${BACKSLASH}, '\\\\')`;
    const unquoted = `CASE WHEN contains(${shown}, '\\') AND json_valid(${shown}) THEN ${shown} ->> '$'
      ELSE replace(replace(${shown}, '\\"', ${QUOTE}), '"', '').replace(${QUOTE}, '"') END`;
    fields.set(name, {
      text: `CASE WHEN prefix(${value}, '"') THEN ${unquoted} WHEN ${value} <> '' THEN ${shown} END`,
      missing: `${value} IS NULL`,
    });
    const key = ` ${name.toLowerCase()}`;
    const rest = `CASE WHEN contains(__pairs, ${literal(`${key}=`)}) THEN split_part(__pairs, ${literal(`${key}=`)}, 2)
      WHEN contains(__lower, ${literal(`${key}=`)}) THEN __pairs[instr(__lower, ${literal(`${key}=`)}) + ${[...key].length + 1}:]
      ${type === 'BOOLEAN' ? `WHEN contains(__lower || ' ', ${literal(`${key} `)}) THEN 'true'` : ''} END`;
    return `string_split(${rest}, ' ')[1] AS ${value}`;
  });
  const select = extend(
    lines,
    [`string_split(${hidden}, '"') AS __pieces`],
    [
      `' ' || CASE WHEN len(__pieces) = 1 THEN __pieces[1] ELSE array_to_string(list_transform(__pieces, ${protect}), '"') END AS __pairs`,
    ],
    ['lower(__pairs) AS __lower'],
    values,
  );
  return {
    select,
    fields,
    problems: [
      ['len(__pieces) % 2 = 0', "'a quote is not closed'"],
      [columns.map((_, i) => `__value${i} IS NULL`).join(' AND '), literal(NO_COLUMN)],
    ],
    names: "regexp_extract_all(__pairs, ' ([^ =]+)=', 1)",
  };
}
