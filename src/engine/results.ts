import type { Result } from '../api.ts';
import { FreshetError } from '../error.ts';
import type { Column, Connection } from '../sql/database.ts';

export const maxResultRows = 5_000_000;
const maxResultBytes = 400 << 20;
const pieceRows = 20_000;

/** Up to this many rows, handing each over takes less time than planning how to join them. */
export const fewRows = 4000;

/** Has DuckDB join a text for each row, in the rows' order. It keeps `limit` of them and tells if there are more. */
export async function joinRows(
  connection: Connection,
  rows: string,
  text: string,
  { separator = ',', limit = maxResultRows }: { separator?: string; limit?: number } = {},
): Promise<{ text: string; more: boolean }> {
  const kept = Math.min(limit, maxResultRows);
  if (kept <= fewRows) {
    const select = `SELECT ${text} AS text FROM (FROM (${rows}) LIMIT ${kept + 1})`;
    const texts = (await connection.rows<{ text: string }>(select)).map((row) => row.text);
    requireFit(texts.reduce((sum, { length }) => sum + length, 0) <= maxResultBytes);
    return { text: texts.slice(0, kept).join(separator), more: texts.length > kept };
  }
  const pieces = await connection.rows<{ bytes: Uint8Array | null; last: number }>(
    `SELECT encode(string_agg(__text, chr(${separator.charCodeAt(0)}) ORDER BY __place) FILTER (__place <= ${kept})) AS bytes,
       max(__place)::DOUBLE AS last
     FROM (SELECT ${text} AS __text, row_number() OVER () AS __place FROM (FROM (${rows}) LIMIT ${kept + 1}))
     GROUP BY __place // ${pieceRows}`,
  );
  const more = pieces.some(({ last }) => last > kept);
  const filled = pieces.sort((a, b) => a.last - b.last).flatMap(({ bytes }) => bytes ?? []);
  requireFit(
    !(more && kept === maxResultRows) && filled.reduce((sum, bytes) => sum + bytes.length, 0) <= maxResultBytes,
  );
  const decoder = new TextDecoder();
  return { text: filled.map((bytes) => decoder.decode(bytes)).join(separator), more };
}

function requireFit(fits: boolean): void {
  if (fits) return;
  throw new FreshetError('too_large', `the result has over ${maxResultRows} rows or ${maxResultBytes >> 20} MB`, {
    hint: 'Add a LIMIT, or write it to files with a lake sink.',
  });
}

export function resultOf(columns: Column[], rows: string, next?: string): Result {
  const json = `[${rows}]`;
  return {
    columns,
    json,
    get rows() {
      return JSON.parse(json);
    },
    ...(next === undefined ? {} : { next }),
  };
}
