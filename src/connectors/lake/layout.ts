// How a feed's rows look in a lake: the types in its files, and the names of its folders.
import { createHash } from 'node:crypto';
import type { Column } from '../../sql/database.ts';
import { identifier } from '../../sql/quote.ts';
import { type DataType, parseType } from '../../sql/types.ts';

const portable =
  /^(BOOLEAN|U?(TINYINT|SMALLINT|INTEGER|BIGINT)|FLOAT|DOUBLE|DECIMAL.*|VARCHAR|JSON|BLOB|DATE|TIMESTAMP( WITH TIME ZONE)?)$/;

/** The nearest type that both Spark and DuckDB read from Parquet. */
function storedType(type: DataType): string {
  switch (type.kind) {
    case 'list':
      return `${storedType(type.element)}[]`;
    case 'map':
      return `MAP(${storedType(type.key)}, ${storedType(type.value)})`;
    case 'struct':
      return `STRUCT(${type.fields.map((field) => `${identifier(field.name)} ${storedType(field.type)}`).join(', ')})`;
    case 'scalar':
      if (portable.test(type.name)) return type.name;
      if (type.name.endsWith('HUGEINT')) return 'DECIMAL(38,0)';
      if (type.name.startsWith('TIMESTAMPTZ')) return 'TIMESTAMP WITH TIME ZONE';
      return type.name.startsWith('TIMESTAMP') ? 'TIMESTAMP' : 'VARCHAR';
  }
}

export function storedColumns(columns: Column[]): Column[] {
  return columns.map(({ name, type }) => ({ name, type: storedType(parseType(type)) }));
}

/** SQL for a value that differs whenever the column's does. DuckDB hashes an empty list like NULL, and -0.0 like 0. */
export function hashable({ name, type }: Column): string {
  return parseType(type).kind === 'scalar' && type !== 'FLOAT' && type !== 'DOUBLE'
    ? identifier(name)
    : `${identifier(name)}::VARCHAR`;
}

/** SQL for a column as it decides the folder. Hive's layout has no folder for empty text, so that goes with NULL. */
export function partitionValue(column: Column): string {
  return column.type === 'VARCHAR' ? `nullif(${identifier(column.name)}, '')` : hashable(column);
}

const nullPartition = '__HIVE_DEFAULT_PARTITION__';
const longestName = 255;

/** The folder for these values, relative to the lake, with a slash after each part. */
export function partitionFolder(columns: Column[], values: (string | null)[]): string {
  return columns
    .map(({ name }, index) => {
      const value = values[index] ?? null;
      const text = value === null ? nullPartition : escapeName(value).replace(/^_(?=_HIVE_)/, '%5F');
      return `${shorten(`${escapeName(name)}=${text}`)}/`;
    })
    .join('');
}

/** Spark decodes each escape as one character, so letters beyond ASCII stay as they are. */
export function escapeName(text: string): string {
  return text.replace(
    /[^\w.\-\u0080-\uffff]|^\.|\.$/g,
    (character) => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`,
  );
}

function shorten(name: string): string {
  if (Buffer.byteLength(name) <= longestName) return name;
  const head = [...name].slice(0, 55).join('');
  return `${head.replace(/%.?$/, '')}~${createHash('sha256').update(name).digest('hex').slice(0, 32)}`;
}
