import { FreshetError } from '../../error.ts';
import { sameName } from '../../plan/names.ts';
import { suggest } from '../../project/suggest.ts';
import type { Column } from '../../sql/database.ts';

/** A column, and the name that it is stored under. */
export type StoredColumn = Column & { field: string };

/** Finds a column that a request names. `use` ends the sentence that says it is not there. */
export type FindColumn = (wanted: string, use: string) => StoredColumn;

export function columnFinder(relation: string, columns: StoredColumn[]): FindColumn {
  return (wanted, use) => {
    const column = columns.find(({ name }) => sameName(name, wanted));
    if (column) return column;
    const names = columns.map(({ name }) => name);
    throw new FreshetError('invalid', `"${relation}" has no column "${wanted}" ${use}`, {
      hint: suggest(wanted, names),
    });
  };
}

export function requireType(column: Column, fits: (type: string) => boolean, need: string): void {
  if (!fits(column.type)) throw new FreshetError('invalid', `${need}, and "${column.name}" is ${column.type}`);
}
