// What read_json cannot show of a large batch is checked once its rows are stored.
import { kindOf } from './convert/kinds.ts';
import { inputColumns } from './names.ts';
import { type Item, type Piece, storedName, type Workshop } from './piece.ts';
import type { JsonFileReader } from './readers/json-file.ts';
import { UNEXAMINED } from './readers/reader.ts';
import { Records } from './records.ts';
import type { SmallBatches } from './small-batches.ts';

const MOST_EXAMINED_BYTES = 8 << 20;
const NEWLINE = Buffer.from('\n');

/** Whether no NULL stands for a key in another case, and no 0 or 1 for a boolean. */
export async function confirmValues(
  { connection, schema }: Workshop,
  { table }: Piece,
  reader: JsonFileReader,
): Promise<boolean> {
  const columns = inputColumns(schema);
  const gaps = columns.map(({ name }) => `count(${storedName(name)}) < count(*)`);
  // As a time, 0 or 1 passes only where its unit is given.
  const bits = reader.numbers.map(({ name, type }) =>
    kindOf(type) === 'time' ? schema.options.epoch !== undefined : `bool_or(${storedName(name)} IN (0, 1))`,
  );
  const found = await connection.row<{ nulls: boolean[]; bits: boolean[] }>(
    `SELECT [${gaps.join(', ')}] AS nulls, [${bits.join(', ')}] AS bits FROM ${table}
     WHERE __reason IS NULL OR NOT (__reason = '${UNEXAMINED}' OR __reason LIKE 'column "%": "%')`,
  );
  return reader.confirm(
    columns.filter((_, i) => found.nulls[i]),
    reader.numbers.filter((_, i) => found.bits[i]),
  );
}

/** Gives the unexamined rejects their reasons. False unless each is a reject indeed, with the values that it has now. */
export async function examine(
  workshop: Workshop,
  small: SmallBatches,
  { records, arrived }: Item,
  piece: Piece,
): Promise<boolean> {
  const { connection, schema, scratch, suite } = workshop;
  const { format, origin, framing } = records;
  if (piece.rejected.length > 0 && piece.counts[0] !== records.count) return false;
  const doubtful = piece.rejected.filter(({ reason }) => reason === UNEXAMINED);
  if (doubtful.length === 0) return true;
  const bytes = Buffer.concat(doubtful.flatMap(({ index }) => [records.at(index), NEWLINE]));
  if (bytes.length > MOST_EXAMINED_BYTES) return false;
  const again = await small.decode(
    [{ records: new Records({ bytes, format, origin, framing }, schema), arrived }],
    true,
  );
  try {
    if (again.rejected.length !== doubtful.length) return false;
    const columns = [...schema.columns.map(({ name }) => storedName(name)), ...suite.notes.map(({ name }) => name)];
    const { same } = await connection.row<{ same: boolean }>(
      `SELECT count(*) = 0 AS same FROM (SELECT ${columns} FROM ${piece.table} WHERE __reason = '${UNEXAMINED}'
         EXCEPT ALL SELECT ${columns} FROM ${again.table} WHERE ${again.where})`,
    );
    for (const [i, rejected] of doubtful.entries()) rejected.reason = again.rejected[i]?.reason ?? '';
    return same;
  } finally {
    await scratch.release(again.table);
  }
}
