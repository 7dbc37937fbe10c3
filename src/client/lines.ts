/** A row as a line of JSON. The numbers that JSON lacks go as text, which the server reads back exactly. */
export function lineOf(row: object): string {
  const exact = (_key: string, value: unknown): unknown =>
    typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value)) ? String(value) : value;
  return `${JSON.stringify(row, exact)}\n`;
}
