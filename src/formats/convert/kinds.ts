export type Kind = 'text' | 'json' | 'integer' | 'fraction' | 'boolean' | 'time' | 'other';

/** The rules that a type's values are read by. Nested types are `other`. */
export function kindOf(type: string): Kind {
  if (type === 'VARCHAR') return 'text';
  if (type === 'JSON') return 'json';
  if (type === 'BOOLEAN') return 'boolean';
  if (/^(U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)|BIGNUM|DECIMAL\(\d+, ?0\))$/.test(type)) return 'integer';
  if (/^(FLOAT|DOUBLE|DECIMAL\([\d, ]+\))$/.test(type)) return 'fraction';
  return /^(DATE|TIMESTAMP[\w ]*)$/.test(type) ? 'time' : 'other';
}
