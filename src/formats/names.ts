import { FreshetError } from '../error.ts';
import type { DeclaredColumn, RowSchema } from './schema.ts';

/** The columns that input fills. */
export function inputColumns(schema: RowSchema): DeclaredColumn[] {
  return schema.columns.filter((column) => column.generated === undefined);
}

/** What holds a column's text, before it is converted, in the SELECT that judges records. */
export function textColumn(schema: RowSchema, name: string): string {
  return `__text${schema.columns.findIndex((column) => column.name === name)}`;
}

const spellings: ((name: string) => string)[] = [
  (name) => name,
  (name) => name.toLowerCase(),
  (name) =>
    name
      .normalize()
      .toLowerCase()
      .trim()
      .replace(/[-\s_]+/g, '_'),
];

/** Where a header has a column, or -1. Failing a closer match, spaces and hyphens stand for underscores. */
export function positionOf(column: string, header: readonly string[]): number {
  for (const spell of spellings) {
    const position = header.map(spell).indexOf(spell(column));
    if (position >= 0) return position;
  }
  return -1;
}

export function noColumnFound(schema: RowSchema, origin: string, found: string, hint?: string): FreshetError {
  const names = inputColumns(schema).map(({ name }) => name);
  const start = found.length > 200 ? `${found.slice(0, 200)}...` : found;
  return new FreshetError('invalid', `${origin} has none of the declared columns (${names.join(', ')}): ${start}`, {
    hint: hint ?? "Name the columns after the input's fields.",
  });
}
