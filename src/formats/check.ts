import { messageOf } from '../error.ts';
import type { Connection } from '../sql/database.ts';
import { identifier, literal } from '../sql/quote.ts';
import { compileSuite } from './expectations/suite.ts';
import { textColumn } from './names.ts';
import type { RowSchema } from './schema.ts';

export interface SchemaMistake {
  message: string;
  hint?: string;
  /** The WITH option that is at fault. */
  option?: string;
}

/**
 * The mistakes in a schema that would otherwise show only when input arrives. An `endless` source has no requests,
 * polls or files to serve as batches.
 */
export async function checkSchema(
  connection: Connection,
  schema: RowSchema,
  endless = false,
): Promise<SchemaMistake[]> {
  const { time_format, batch_rows, on_violation } = schema.options;
  const { compiled, refusals } = compileSuite(schema);
  const mistakes: SchemaMistake[] = [];
  // It has to run, since DuckDB compiles a pattern only then.
  const faultOf = (select: string): Promise<string | undefined> =>
    connection.run(select).then(
      () => undefined,
      (error) => messageOf(error).split('\n')[0],
    );

  const badFormat = time_format && (await faultOf(`SELECT try_strptime('', ${literal(time_format)})`));
  if (badFormat) mistakes.push({ message: badFormat, option: 'time_format' });

  const columns = schema.columns.map(
    ({ name, type }) => `NULL::${type} AS ${identifier(name)}, '' AS ${textColumn(schema, name)}`,
  );
  const batch = `SELECT ${columns.join(', ')}, 0 AS __index, [''] AS __names`;
  for (const { name, condition } of compiled) {
    const fault = await faultOf(`WITH __batch AS (${batch}) SELECT ${condition} FROM __batch`);
    if (fault) refusals.push(`${name} is refused: ${fault}`);
  }
  const hint = 'mend it, or take it out of the suite: no expectation is skipped';
  mistakes.push(...refusals.map((message) => ({ message, hint, option: 'expectations' })));

  if (!endless || batch_rows !== undefined) return mistakes;
  const needsBatch = (name: string, option: string): number =>
    mistakes.push({
      message: `${name} needs a batch, and this source has none`,
      hint: 'say how many rows make one, as in batch_rows = 1000',
      option,
    });
  for (const expectation of compiled) if (expectation.needsBatch) needsBatch(expectation.name, 'expectations');
  if (on_violation === 'reject_batch') needsBatch('reject_batch', 'on_violation');
  return mistakes;
}
