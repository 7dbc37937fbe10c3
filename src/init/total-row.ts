import type { Reading } from './records.ts';

/** The cell that marks a spreadsheet's last line as the sum of the others. */
export interface TotalRow {
  column: string;
  label: string;
}

export function totalRowOf({ options, records }: Reading): TotalRow | undefined {
  if (options.format !== 'csv' || records.length < 3) return undefined;
  for (const [column, label] of Object.entries(records.at(-1) ?? {})) {
    if (typeof label !== 'string' || !/^\s*(grand )?(totals?|sum):?\s*$/i.test(label)) continue;
    // One that repeats is a category.
    if (records.findIndex((record) => record[column] === label) === records.length - 1) return { column, label };
  }
  return undefined;
}
