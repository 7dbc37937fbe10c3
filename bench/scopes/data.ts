import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { literal, timestampLiteral } from '../../src/sql/quote.ts';
import { cached, withDuckDB } from '../harness.ts';
import { below } from '../random.ts';

export const turns = 40;
export const rowsPerTurn = 100;
const rowsPerItem = 10;
const rowsPerFile = 250_000;
const start = timestampLiteral(Date.UTC(2025, 0, 1));

/**
 * A folder of Parquet files for each of `events`, `items`, `quotes` and `pushed`. Rows per item and per minute are
 * the same at every size. The stored events are turn 0, and the pushed ones follow them in time.
 */
export function dataset(stored: number): Promise<string> {
  const items = Math.ceil(stored / rowsPerItem);
  // A pushed row takes the item of any stored row, however old.
  const item = below(items, `if(i < ${stored}, i, ${below(stored, 'i', 'stored row')})`, 'item');
  const ts = `(${start}::TIMESTAMP + to_milliseconds(i * 100))::TIMESTAMPTZ`;
  // Unique, and scattered over the whole range of the stored ids.
  const id = 'i * 2654435761 % 4294967296';
  const event = `
    ${id} AS id, ${item} AS item, ${below(10, 'i', 'kind')} AS kind, ${below(1000, 'i', 'amount')} AS amount,
    if(i < ${stored}, 0, (i - ${stored}) // ${rowsPerTurn} + 1) AS turn, ${ts} AS ts`;
  const end = stored + turns * rowsPerTurn;
  const relations = {
    events: { columns: event, from: 0, to: stored, where: 'true' },
    pushed: { columns: event, from: stored, to: end, where: 'true' },
    items: { columns: `i AS item, 'item-' || i AS label`, from: 0, to: items, where: 'true' },
    // One for a tenth of the stored events and for every pushed event, at the event's time.
    quotes: {
      columns: `${item} AS item, ${below(1000, 'i', 'price')} AS price, ${ts} AS ts`,
      from: 0,
      to: end,
      where: `i % 10 = 0 OR i >= ${stored}`,
    },
  };
  return cached(`scopes-${stored}`, (directory) =>
    withDuckDB(async (duckdb) => {
      for (const [name, { columns, from, to, where }] of Object.entries(relations)) {
        await mkdir(join(directory, name));
        for (let first = from; first < to; first += rowsPerFile) {
          const numbers = `range(${first}, ${Math.min(to, first + rowsPerFile)}) AS numbers(i)`;
          const file = join(directory, name, `${String(first).padStart(12, '0')}.parquet`);
          await duckdb.run(`COPY (SELECT ${columns} FROM ${numbers} WHERE ${where}) TO ${literal(file)}`);
        }
      }
    }),
  );
}
