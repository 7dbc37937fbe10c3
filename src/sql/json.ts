import type { Column } from './database.ts';
import { identifier, literal } from './quote.ts';
import { type DataType, parseType } from './types.ts';

/** SQL for a row's JSON text, as the HTTP API encodes it. */
export function jsonObject(columns: Column[], alias?: string): string {
  const fields = columns.map(({ name, type }) => {
    const value = alias ? `${identifier(alias)}.${identifier(name)}` : identifier(name);
    return `${literal(name)}, ${encode(value, parseType(type), 0)}`;
  });
  return `json_object(${fields.join(', ')})::VARCHAR`;
}

const wideIntegers = new Set(['BIGINT', 'UBIGINT', 'HUGEINT', 'UHUGEINT', 'BIGNUM']);

/** An expression that DuckDB's own JSON writer turns into the right text. */
function encode(value: string, type: DataType, depth: number): string {
  const item = `__item${depth}`;
  switch (type.kind) {
    case 'list':
      return `list_transform(${value}, lambda ${item}: ${encode(item, type.element, depth + 1)})`;
    case 'map': {
      const entry = `{key: ${item}.key::VARCHAR, value: ${encode(`${item}.value`, type.value, depth + 1)}}`;
      return `map_from_entries(list_transform(map_entries(${value}), lambda ${item}: ${entry}))`;
    }
    case 'struct': {
      const fields = type.fields.map(
        (field) => `${literal(field.name)}, ${encode(`(${value}).${identifier(field.name)}`, field.type, depth)}`,
      );
      return `CASE WHEN ${value} IS NOT NULL THEN json_object(${fields.join(', ')}) END`;
    }
    case 'scalar':
      return encodeScalar(value, type.name);
  }
}

function encodeScalar(value: string, type: string): string {
  if (wideIntegers.has(type)) {
    return `CASE WHEN try_cast(${value} AS DOUBLE) BETWEEN ${Number.MIN_SAFE_INTEGER} AND ${Number.MAX_SAFE_INTEGER} THEN ${value}::BIGINT::JSON ELSE to_json(${value}::VARCHAR) END`;
  }
  if (type.startsWith('DECIMAL')) {
    const digits = `length(trim(translate(${value}::VARCHAR, '-.', ''), '0'))`;
    const fits = `${digits} <= 15 AND abs(${value}::DOUBLE) <= ${Number.MAX_SAFE_INTEGER}`;
    return `CASE WHEN ${fits} THEN to_json(${value}::VARCHAR::DOUBLE) ELSE to_json(${value}::VARCHAR) END`;
  }
  if (type === 'DOUBLE') return `CASE WHEN isfinite(${value}) THEN ${value} END`;
  // Through text, so that 0.1 does not become 0.10000000149.
  if (type === 'FLOAT') return `CASE WHEN isfinite(${value}) THEN ${value}::VARCHAR::DOUBLE END`;
  if (type.startsWith('TIMESTAMP')) {
    const text = `replace(strftime(make_timestamp(epoch_us(${value})), '%Y-%m-%dT%H:%M:%S.%fZ'), '000Z', 'Z')`;
    const nanos = `WHEN epoch_ns(${value}) % 1000 <> 0 THEN strftime(${value}, '%Y-%m-%dT%H:%M:%S.%n') || 'Z'`;
    return type === 'TIMESTAMP_NS' ? `CASE ${nanos} ELSE ${text} END` : text;
  }
  return /^(TUPLE|UNION|VARIANT)\b/.test(type) ? withoutNaN(`to_json(${value})`) : value;
}

/** DuckDB writes NaN and Infinity bare. The one added at the end keeps a search from starting inside a string. */
function withoutNaN(json: string): string {
  const pattern = String.raw`((?:"(?:[^"\\]|\\.)*"|[^"])*?)(?:NaN|-?Infinity)`;
  return `left(regexp_replace(${json} || 'NaN', ${literal(pattern)}, '\\1null', 'g'), -4)::JSON`;
}
