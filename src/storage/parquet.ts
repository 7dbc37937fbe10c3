import type { Column, Connection } from '../sql/database.ts';
import { identifier, literal, literalList, unglobbed } from '../sql/quote.ts';
import { parseType, scalarsOf } from '../sql/types.ts';
import { publishFile } from './durable.ts';

const notInParquet = /^(U?HUGEINT|BIGNUM|BIT|INTERVAL|TIME WITH TIME ZONE|UNION)\b/;

/** A select list that stores as text what Parquet would round. A cast to the column's type reads it back. */
export function storable(columns: Column[]): string {
  const exact = (type: string): boolean => !scalarsOf(parseType(type)).some((scalar) => notInParquet.test(scalar));
  return columns
    .map(({ name, type }) => `${identifier(name)}${exact(type) ? '' : `::VARCHAR AS ${identifier(name)}`}`)
    .join(', ');
}

/** Resolves once the file is on disk, whole, under its name. */
export async function writeParquet(connection: Connection, select: string, path: string): Promise<number> {
  const temporary = `${path}.tmp`;
  const rows = await connection.run(
    `COPY (${select}) TO ${literal(temporary)} (FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1, WRITE_BLOOM_FILTER false)`,
  );
  await publishFile(temporary, path);
  return rows;
}

/** The files have the same columns. A folder named like `a=1` above them is not a partition. */
export function readParquet(paths: string[]): string {
  return `read_parquet(${literalList(paths.map(unglobbed))}, hive_partitioning = false)`;
}
