import { FreshetError } from '../error.ts';
import { identifier, literal } from '../sql/quote.ts';
import { noColumnFound } from './names.ts';
import { findRejected, type Item, type Piece, type Rejected, sharesOf, storedName, type Workshop } from './piece.ts';
import { extend, NO_COLUMN } from './readers/reader.ts';

/** Applies what is decided over a whole batch, which the piece must be, and gives all its rejects. */
export async function judgeBatch({ connection, schema, suite }: Workshop, piece: Piece): Promise<Rejected[]> {
  const { table, index, where } = piece;
  let { rejected } = piece;
  if (suite.batchFaults.length > 0) {
    const columns = schema.columns.map(({ name }) => `${storedName(name)} AS ${identifier(name)}`);
    const cases = suite.batchFaults.map(([condition, reason]) => `WHEN ${condition} THEN ${reason}`);
    const batch = extend(`SELECT *, ${index} AS __index FROM ${table} WHERE ${where}`, columns, suite.marks);
    await connection.run(`UPDATE ${table} SET __reason = __verdict FROM (
        WITH __batch AS (${batch})
        SELECT __index, CASE ${cases.join('\n')} END AS __verdict FROM __batch
      ) WHERE ${index} = __index AND __verdict IS NOT NULL AND __reason IS NULL`);
    const known = new Map(rejected.map((reject) => [reject.index, reject]));
    rejected = (await findRejected(connection, piece)).map((reject) => known.get(reject.index) ?? reject);
  }
  const [first] = rejected;
  if (!first || schema.options.on_violation !== 'reject_batch') return rejected;
  const reason = `its batch was rejected for record ${first.index + 1}: ${first.reason}`;
  await connection.run(`UPDATE ${table} SET __reason = ${literal(reason)} WHERE ${where} AND __reason IS NULL`);
  const all = Array.from({ length: piece.counts[0] ?? 0 }, (_, position) => ({ index: position, reason }));
  for (const reject of rejected) all[reject.index] = reject;
  return all;
}

/** A batch without records has none to reject, so what it breaks is an error. */
export function judgeEmpty({ suite }: Workshop, origin: string): void {
  if (suite.needsRows) throw new FreshetError('invalid', `${origin} has no records, which breaks ${suite.needsRows}`);
}

/** Refuses a file whose first records are all about something else: no reason among them names a column. */
export function requireSomeColumn({ schema }: Workshop, piece: Piece, items: Item[]): void {
  for (const { records, count, rejected } of sharesOf(piece, items)) {
    if (!records.framing.first || rejected.length < count) continue;
    if (
      !rejected.some(({ reason }) => reason === NO_COLUMN) ||
      rejected.some(({ reason }) => !reason.startsWith('it '))
    )
      continue;
    const hint = "Name the columns after the input's fields, or set records to where they are in the document.";
    const found = `it starts with ${records.at(0).toString('utf8', 0, 300)}`;
    throw noColumnFound(schema, records.origin, found, records.format === 'json' ? hint : undefined);
  }
}
