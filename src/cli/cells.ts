import type { Column } from '../sql/database.ts';

export type Row = Record<string, unknown>;

/** Told by type, since a number too long for a double arrives as a string. */
export function isNumeric({ type }: Column): boolean {
  return /^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|BIGNUM|FLOAT|DOUBLE|DECIMAL\(\d+,\d+\))$/.test(type);
}

export function cellText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}
