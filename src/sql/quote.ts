// The only module that turns names and values into SQL text.

export function identifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

export function identifiers(names: readonly string[]): string {
  return names.map(identifier).join(', ');
}

export function literal(text: string): string {
  // SQL text cannot hold a NUL.
  if (text.includes('\0')) return `(${text.split('\0').map(literal).join(' || chr(0) || ')})`;
  return `'${text.replaceAll("'", "''")}'`;
}

export function literalList(texts: readonly string[]): string {
  return `[${texts.map(literal).join(', ')}]`;
}

/** A path for DuckDB's readers, which take `*`, `?` and `[` as patterns. */
export function unglobbed(path: string): string {
  return path.replace(/[*?[]/g, '[$&]');
}

export function timestampLiteral(epochMs: number): string {
  return `TIMESTAMPTZ '${new Date(epochMs).toISOString()}'`;
}
