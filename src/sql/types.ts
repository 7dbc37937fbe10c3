export type DataType =
  | { kind: 'scalar'; name: string }
  | { kind: 'list'; element: DataType }
  | { kind: 'map'; key: DataType; value: DataType }
  | { kind: 'struct'; fields: { name: string; type: DataType }[] };

/** Takes apart a type's name as DuckDB prints it. */
export function parseType(text: string): DataType {
  const list = /^(.*)\[\d*\]$/s.exec(text);
  if (list) return { kind: 'list', element: parseType(list[1] as string) };
  const [, container, inner = ''] = /^(STRUCT|MAP)\((.*)\)$/s.exec(text) ?? [];
  const parts = splitAtCommas(inner);
  if (container === 'MAP') {
    return { kind: 'map', key: parseType(parts[0] as string), value: parseType(parts[1] as string) };
  }
  const fields = parts.flatMap((part) => {
    const [, quoted, plain, type] = /^(?:"((?:[^"]|"")*)"|(\w+)) (.+)$/s.exec(part) ?? [];
    return type ? [{ name: plain ?? quoted?.replaceAll('""', '"') ?? '', type: parseType(type) }] : [];
  });
  // The fields of a tuple have no names.
  return container === 'STRUCT' && fields.length === parts.length
    ? { kind: 'struct', fields }
    : { kind: 'scalar', name: text };
}

/** The scalar types anywhere inside a type. */
export function scalarsOf(type: DataType): string[] {
  switch (type.kind) {
    case 'scalar':
      return [type.name];
    case 'list':
      return scalarsOf(type.element);
    case 'map':
      return [...scalarsOf(type.key), ...scalarsOf(type.value)];
    case 'struct':
      return type.fields.flatMap((field) => scalarsOf(field.type));
  }
}

function splitAtCommas(text: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const token of text.match(/"[^"]*"|'[^']*'|./gs) ?? []) {
    if (token === '(') depth++;
    if (token === ')') depth--;
    if (token === ',' && depth === 0) parts.push('');
    else parts[parts.length - 1] += token;
  }
  return parts.map((part) => part.trim());
}

export function isNumeric(type: string): boolean {
  return /^(U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)|BIGNUM|FLOAT|DOUBLE|DECIMAL\([^)]*\))$/.test(type);
}

export function isTemporal(type: string): boolean {
  return /^(DATE|TIMESTAMP[A-Z_ ]*)$/.test(type);
}
