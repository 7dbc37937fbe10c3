import { messageOf } from '../error.ts';
import type { Connection } from '../sql/database.ts';
import { literal } from '../sql/quote.ts';
import type { RowSchema } from './schema.ts';

export interface SchemaMistake {
  message: string;
  hint?: string;
  /** The WITH option that is at fault. */
  option?: string;
}

/** The mistakes in a schema that would otherwise show only when input arrives. */
export async function checkSchema(connection: Connection, schema: RowSchema): Promise<SchemaMistake[]> {
  const format = schema.options.time_format;
  if (format === undefined) return [];
  return connection.describe(`SELECT try_strptime('', ${literal(format)})`).then(
    () => [],
    (error) => [{ message: messageOf(error), option: 'time_format' }],
  );
}
