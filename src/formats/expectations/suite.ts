import type { Reader } from '../readers/reader.ts';
import type { RowSchema } from '../schema.ts';

export interface Suite {
  rowFaults: [string, string][];
  batchFaults: [string, string][];
  notes: { name: string; sql(reader: Reader): string }[];
  needsNames: boolean;
  needsText: boolean;
  needsRows?: string;
}

export function textColumn(schema: RowSchema, name: string): string {
  return `__text${schema.columns.findIndex((column) => column.name === name)}`;
}

export function compileSuite(_schema: RowSchema): Suite {
  return { rowFaults: [], batchFaults: [], notes: [], needsNames: false, needsText: false };
}

export function judgesBatches(schema: RowSchema): boolean {
  return schema.options.on_violation === 'reject_batch';
}
