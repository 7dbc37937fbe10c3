export type Row = Record<string, unknown>;

/** A value of a result, unrounded. */
export function cellText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}
