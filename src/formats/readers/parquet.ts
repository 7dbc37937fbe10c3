import { FreshetError, messageOf } from '../../error.ts';
import type { Column, Connection } from '../../sql/database.ts';
import { identifier, literal, literalList } from '../../sql/quote.ts';
import { parseType } from '../../sql/types.ts';
import { inputColumns, noColumnFound, positionOf } from '../names.ts';
import type { RowSchema } from '../schema.ts';
import { type Field, fileArguments, type Reader } from './reader.ts';

export interface ParquetReader extends Reader {
  /** A SELECT of the `raw` JSON of the rows at some positions, in order. */
  raw(indexes: number[]): string;
}

/** A column of the declared type passes as it is. Any other goes through text, under the rules of JSON. */
export async function parquetReader(
  connection: Connection,
  path: string,
  schema: RowSchema,
  origin: string,
): Promise<ParquetReader> {
  const from = `FROM read_parquet(${fileArguments(path)})`;
  const found = await connection.describe(from).catch((cause) => {
    const detail = messageOf(cause).split('\n')[0]?.replaceAll(path, origin);
    throw new FreshetError('invalid', `${origin} is not a whole Parquet file: ${detail}`, { cause });
  });
  const names = found.map(({ name }) => name);
  const fields = new Map<string, Field>();
  for (const { name, type } of inputColumns(schema)) {
    const position = positionOf(name, names);
    const source = found[position];
    if (!source) continue;
    const value = `__cell${position}`;
    const widened = source.type === 'INTEGER' && type === 'BIGINT';
    const same = widened || (source.type === type && (type !== 'VARCHAR' || schema.options.null_values === undefined));
    fields.set(name, { text: textOf(value, source, type), ...(same && { value: `${value}::${type}` }) });
  }
  if (fields.size === 0) throw noColumnFound(schema, origin, `it has ${names.join(', ')}`);
  const cells = names.map((_, i) => `__cell${i}`);
  const members = found.map((column, i) => {
    // As text, since a JSON number is read back through a double.
    const exact = column.type.startsWith('DECIMAL') || column.type === 'BLOB';
    return `${literal(column.name)}, __cell${i}${exact ? '::VARCHAR' : ''}`;
  });
  return {
    select: `SELECT ${names.map((name, i) => `${identifier(name)} AS ${cells[i]}`).join(', ')} ${from}`,
    fields,
    problems: [],
    names: literalList(names),
    raw: (indexes) => `SELECT json_object(${members.join(', ')})::VARCHAR AS raw
      ${from} WITH ORDINALITY AS __record(${cells.join(', ')}, __position)
      WHERE __position - 1 IN (SELECT unnest([${indexes.join(', ')}])) ORDER BY __position`,
  };
}

function textOf(value: string, source: Column, declared: string): string {
  if (source.type === 'BLOB' && declared === 'VARCHAR') return `coalesce(try(decode(${value})), ${value}::VARCHAR)`;
  return parseType(source.type).kind === 'scalar' ? `${value}::VARCHAR` : `to_json(${value})::VARCHAR`;
}
