// A faster way to what `jsonReader` defines, for a file of JSON lines. It throws wherever it might differ.
import { literal } from '../../sql/quote.ts';
import { fitsDouble } from '../convert/convert.ts';
import type { Dialect } from '../convert/dialect.ts';
import type { DeclaredColumn } from '../schema.ts';
import { outlastsDouble } from './json.ts';
import { hasBoolean, hasLongNumber, hasOtherSpelling, sampleKey } from './json-keys.ts';
import { type Field, fileArguments, type Reader, UNEXAMINED } from './reader.ts';

/** The reader's buffers are twice this. Small ones stay in the cache, and share a batch among the cores. */
const LONGEST_LINE = 1 << 20;

export interface JsonFileReader extends Reader {
  /** The columns that are read as numbers, where the reader makes 1 of true and 0 of false. */
  numbers: DeclaredColumn[];
  /** Whether the rows are right, given the columns in which NULLs were found, and those with a 0 or a 1. */
  confirm(withNulls: DeclaredColumn[], withBits: DeclaredColumn[]): boolean;
}

export function jsonFileReader(
  path: string,
  bytes: Buffer,
  declared: DeclaredColumn[],
  { options, thorough, marking = false }: Dialect,
  plainNumbers: boolean,
): JsonFileReader | undefined {
  const sampled = declared.map((column) => ({ ...column, key: column.name, ...sampleKey(bytes, column.name) }));
  const respelled = sampled.filter(({ key, name }) => key !== name);
  const absent = sampled.filter((column) => column.default !== undefined && column.value === undefined);
  const keys = (columns: typeof sampled): string[] => columns.map(({ key }) => key);
  if (hasOtherSpelling(bytes, keys([...respelled, ...absent]), keys(respelled))) return undefined;
  const columns = sampled.filter((column) => !absent.includes(column));
  const precise = columns.filter(({ type }) => outlastsDouble(type));
  if (columns.length === 0 || hasLongNumber(bytes, keys(precise))) return undefined;
  const fields = new Map<string, Field>();
  const types = columns.map(({ name, key, type, value = '' }, i) => {
    const double = plainNumbers && fitsDouble(type, value, options);
    const field = `__field${i}`;
    const missing = `CASE WHEN ${field} IS NULL THEN error('NULL or missing') ELSE false END`;
    fields.set(name, double ? { double: field, missing } : { text: `${field}::VARCHAR`, missing });
    return `${literal(key)}: '${double ? 'DOUBLE' : type === 'JSON' ? type : 'VARCHAR'}'`;
  });
  const names = columns.map((_, i) => `__field${i}`);
  const numbers = columns.filter(({ name }) => fields.get(name)?.double);
  // `ignore_errors` makes a row of NULLs of a broken line, and NULL of what is not a number.
  const doubts = [
    names.map((name) => `${name} IS NULL`).join(' AND '),
    ...(marking ? numbers.map(({ name }) => `${fields.get(name)?.double} IS NULL`) : []),
  ];
  return {
    select: `FROM read_json(${fileArguments(path)}, format = 'newline_delimited', records = true, compression = 'uncompressed',
      columns = {${types.join(', ')}}, ignore_errors = ${thorough || marking}${thorough ? '' : `, maximum_object_size = ${LONGEST_LINE}`}) AS __record(${names.join(', ')})`,
    fields,
    problems: [[doubts.join(' OR '), literal(UNEXAMINED)]],
    numbers,
    confirm(withNulls, withBits) {
      const keysOf = (some: DeclaredColumn[]): string[] =>
        keys(columns.filter(({ name }) => some.some((column) => column.name === name)));
      const doubtful = keysOf(withNulls);
      return !hasOtherSpelling(bytes, doubtful, doubtful) && !hasBoolean(bytes, keysOf(withBits));
    },
  };
}
