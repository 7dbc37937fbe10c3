import { createHash } from 'node:crypto';
import type { Connection } from '../../sql/database.ts';
import { jsonObject } from '../../sql/json.ts';
import type { Reading } from '../reading.ts';
import { fewRows, joinRows } from '../results.ts';
import type { Snapshot } from '../views/snapshot.ts';
import { encodings } from './tracker.ts';

// JSON holds no control characters as they are.
const separator = '\u0001';

/** The JSON of each row. `byContent` tells that a hidden id is a query's: a digest of the row and a count of its like. */
export async function rowTexts(
  reading: Reading,
  snapshot: Snapshot,
  connection: Connection,
  { limit, from, byContent }: { limit: number; from: number | undefined; byContent: boolean },
): Promise<{ rows: string[]; more: boolean }> {
  const { row, hidden } = encodings(reading);
  // Planning those ids doubles the time of a small query.
  const numbering = byContent && hidden && limit <= fewRows;
  const select = reading.rows(snapshot, hidden && !numbering, from);
  const { text, more } = await joinRows(connection, select, numbering ? jsonObject(reading.columns) : row, {
    separator,
    limit,
  });
  const rows = text ? text.split(separator) : [];
  return { rows: numbering ? numbered(rows) : rows, more };
}

function numbered(rows: string[]): string[] {
  const counts = new Map<string, number>();
  return rows.map((row) => {
    const count = (counts.get(row) ?? 0) + 1;
    counts.set(row, count);
    return `${row.slice(0, -1)},"_id":"${createHash('md5').update(row).digest('hex')}-${count}"}`;
  });
}
