import { rm } from 'node:fs/promises';
import type { Column, Connection } from '../sql/database.ts';
import { identifier, literal, literalList, unglobbed } from '../sql/quote.ts';
import { parseType, scalarsOf } from '../sql/types.ts';
import { publishFile } from './durable.ts';

const notInParquet = /^(U?HUGEINT|BIGNUM|BIT|INTERVAL|TIME WITH TIME ZONE|UNION)\b/;

/**
 * Building large dictionaries costs more than all the rest of a write, and compression finds the same repeats.
 * Version 2's encodings are quicker still, but Spark cannot read its floats.
 */
const common = 'FORMAT parquet, DICTIONARY_SIZE_LIMIT 1024, WRITE_BLOOM_FILTER false';

/** COPY's options: `quick` while input waits for the file, and otherwise `small`, which saves about a third. */
export const writers = {
  quick: `${common}, COMPRESSION snappy`,
  small: `${common}, COMPRESSION zstd, COMPRESSION_LEVEL 1`,
};

/** A select list that stores as text what Parquet would round. A cast to the column's type reads it back. */
export function storable(columns: Column[]): string {
  const exact = (type: string): boolean => !scalarsOf(parseType(type)).some((scalar) => notInParquet.test(scalar));
  return columns
    .map(({ name, type }) => `${identifier(name)}${exact(type) ? '' : `::VARCHAR AS ${identifier(name)}`}`)
    .join(', ');
}

/** A file that is whole, but not yet durable or under its name. */
export interface Draft {
  rows: number;
  bytes: number;
  /** A column's least and greatest value as text, if no row lacks one. */
  bounds(column: string): [string, string] | undefined;
  publish(path: string): Promise<void>;
}

type Pairs<Value> = { key: string; value: Value }[];

export async function draftParquet(
  connection: Connection,
  select: string,
  path: string,
  writer = writers.small,
): Promise<Draft> {
  const temporary = `${path}.tmp`;
  const written = await connection.row<{
    count: bigint;
    file_size_bytes: bigint;
    column_statistics: Pairs<Pairs<string>>;
  }>(`COPY (${select}) TO ${literal(temporary)} (${writer}, RETURN_STATS)`);
  const rows = Number(written.count);
  if (rows === 0) await rm(temporary);
  return {
    rows,
    bytes: Number(written.file_size_bytes),
    bounds(column) {
      const pairs = written.column_statistics.find(({ key }) => key === identifier(column))?.value ?? [];
      const { min, max, null_count } = Object.fromEntries(pairs.map(({ key, value }) => [key, value]));
      return min && max && null_count === '0' ? [min, max] : undefined;
    },
    publish: (name) => publishFile(temporary, name),
  };
}

/** The files have the same columns. A folder named like `a=1` above them is not a partition. */
export function readParquet(paths: string[]): string {
  return `read_parquet(${literalList(paths.map(unglobbed))}, hive_partitioning = false)`;
}
