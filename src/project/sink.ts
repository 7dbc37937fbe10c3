import { z } from 'zod';
import { sinkConnectors } from '../connectors/sinks.ts';
import type { Context } from './context.ts';
import { foreignConnectors } from './foreign.ts';
import type { SinkDefinition } from './model.ts';
import { Options } from './options.ts';
import type { Statement } from './statements.ts';

export const deliveryOptions = z.object({
  emit: z
    .enum(['changes', 'closed'])
    .optional()
    .describe(
      "Whether windows are sent as they fill, or once the watermark passes their end. The default is 'closed' for a webhook, and otherwise 'changes'.",
    ),
  key: z
    .string()
    .transform((names) => names.split(',').map((name) => name.trim()))
    .refine((names) => !names.includes(''), 'expected column names, with commas between them')
    .optional()
    .describe("The columns that identify a row, in place of the view's key, such as 'station_id, day'."),
});

/** Reads the rest of CREATE SINK. */
export async function readSink(statement: Statement, context: Context): Promise<SinkDefinition | undefined> {
  const { name, span, cursor } = statement;
  cursor.expect('FROM');
  if (cursor.next?.upper === 'WITH') throw cursor.unexpected('the name of a stream, table, view or query');
  const from = cursor.name('the name of a stream, table, view or query');
  if (cursor.accept('(')) cursor.expect(')');
  if (cursor.next?.upper !== 'WITH') throw cursor.unexpected('WITH (...)');
  const options = await Options.read(statement, context.secrets, context.mistakes);
  await context.mistakes.attempt(() => cursor.end('";"'));

  const known = Object.keys(sinkConnectors);
  if (!options.has('connector')) {
    options.note(span, `"${name}" needs the option "connector"`, `use one of: ${known.join(', ')}`);
  }
  const connector = options.connector(known, foreignConnectors.sink);
  const schema = Object.entries(sinkConnectors).find(([other]) => other === connector)?.[1].options;
  const values = schema && ((!context.connectors && options.waive(schema)) || options.take(schema));
  const delivery = options.take(deliveryOptions);
  options.finish(connector !== undefined);
  if (!connector || !values || !delivery) return undefined;
  return { name, span, from, target: { connector, options: values, ...delivery } };
}
