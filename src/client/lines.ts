/** A row as a line of JSON. */
export function lineOf(row: object): string {
  return `${JSON.stringify(row, exact)}\n`;
}

/** What JSON would turn into `null` or refuse goes as text, which the server reads back exactly, or rejects. */
function exact(this: Record<string, unknown>, key: string, value: unknown): unknown {
  if (value === null && this[key] instanceof Date) return String(this[key]);
  return typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value)) ? String(value) : value;
}
