import type { QueryLimits } from '../../api.ts';
import type { Column, Connection } from '../../sql/database.ts';
import { jsonObject } from '../../sql/json.ts';
import { during } from './errors.ts';
import { tooLarge } from './limits.ts';
import type { Rows } from './protocol.ts';

/** Reads a result a chunk at a time, so that one that is too large is never made. With `limit`, it is cut short. */
export function readRows(
  { native }: Connection,
  select: string,
  columns: Column[],
  limits: QueryLimits,
  limit: number | undefined,
): Promise<Omit<Rows, 'columns'>> {
  const maxRows = Math.min(limit ?? Infinity, limits.rows);
  const statement = `SELECT ${jsonObject(columns)} FROM (FROM (${select}) LIMIT ${maxRows + 1})`;
  return during(statement, async () => {
    const texts: string[] = [];
    let bytes = Buffer.byteLength(JSON.stringify(columns));
    if (bytes > limits.bytes) throw tooLarge(limits);
    const result = await native.stream(statement);
    try {
      for await (const chunk of result) {
        const values = chunk.getColumnVector(0);
        for (let row = 0; row < chunk.rowCount; row++) {
          const text = values.getItem(row) as string;
          bytes += Buffer.byteLength(text) + 1;
          if (texts.length < maxRows && bytes <= limits.bytes) texts.push(text);
          else if (limit === undefined || texts.length === 0) throw tooLarge(limits);
          else return { text: texts.join(','), truncated: true };
        }
      }
      return { text: texts.join(','), truncated: false };
    } finally {
      result.closeSync();
    }
  });
}
