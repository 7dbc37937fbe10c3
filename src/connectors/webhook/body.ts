import type { Connection } from '../../sql/database.ts';
import { jsonObject } from '../../sql/json.ts';

/** Adds `__payload` to a SELECT: the text of `body`, or its JSON if it is not text. */
export async function renderBody(connection: Connection, rows: string, body: string): Promise<string> {
  const evaluated = `SELECT *, (\n${body}\n) AS __body FROM (${rows})`;
  const column = (await connection.describe(evaluated)).at(-1) as { name: string; type: string };
  const encoded = `(${jsonObject([column])})[${'{"__body":'.length + 1}:-2]`;
  const text = column.type === 'VARCHAR' || column.type === 'JSON' ? '__body::VARCHAR' : `nullif(${encoded}, 'null')`;
  return `SELECT *, ${text} AS __payload FROM (${evaluated})`;
}
