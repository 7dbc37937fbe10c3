import { FreshetError } from '../error.ts';
import type { Batch, Receipt } from '../formats/batch.ts';
import { Decoder } from '../formats/decoder.ts';
import type { RowSchema } from '../formats/schema.ts';
import type { Connection } from '../sql/database.ts';
import { identifier } from '../sql/quote.ts';

/** A database with Freshet's functions, and a folder for temporary files. */
export interface Workbench {
  connection: Connection;
  folder: string;
}

export interface Trial extends Receipt {
  /** Each accepted record's position, and its values in the columns that were asked for. */
  rows: { at: number; values: unknown[] }[];
}

/** Reads a batch as a stream with this schema will. */
export async function tryReading(batch: Batch, schema: RowSchema, wanted: string[], bench: Workbench): Promise<Trial> {
  const decoder = new Decoder(bench.connection, schema, bench.folder);
  try {
    const decoded = await decoder.decode([{ batch, arrived: 0 }]);
    const receipt = decoded.outcomes[0] as Receipt | FreshetError;
    if (receipt instanceof FreshetError) throw receipt;
    const columns = ['_ordinal', ...wanted].map((name, at) => `${identifier(name)} AS c${at}`);
    const found = await bench.connection.rows<object>(`SELECT ${columns.join(', ')} FROM (${decoded.rows}) ORDER BY 1`);
    await decoded.release();
    return { ...receipt, rows: found.map(Object.values).map(([at, ...values]) => ({ at: Number(at), values })) };
  } finally {
    await decoder.close();
  }
}

export function textSchema(names: string[], options: RowSchema['options']): RowSchema {
  return { columns: names.map((name) => ({ name, type: 'VARCHAR', notNull: false })), checks: [], options };
}
