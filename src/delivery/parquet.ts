import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Connection } from '../sql/database.ts';
import { literal } from '../sql/quote.ts';
import { syncPath } from '../storage/durable.ts';
import { writers } from '../storage/parquet.ts';

export interface StateFile {
  name: string;
  rows: number;
}

/** Writes rows, in their order, to a new file in a sink's folder, ready to be named by its progress. */
export async function writeStateFile(
  connection: Connection,
  directory: string,
  select: string,
  rowGroup = 122_880,
): Promise<StateFile> {
  const name = `${randomUUID()}.parquet`;
  const path = join(directory, name);
  const rows = await connection.run(
    `COPY (${select}) TO ${literal(path)} (${writers.quick}, PRESERVE_ORDER true, ROW_GROUP_SIZE ${rowGroup})`,
  );
  await syncPath(path);
  return { name, rows };
}

/** SQL for a digest of text that stays the same from one version of DuckDB to the next. */
export function digest(text: string): string {
  return `md5(${text})::UUID`;
}
