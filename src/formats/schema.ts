import type { Column } from '../sql/database.ts';
import type { FormatOptions } from './options.ts';

export interface DeclaredColumn extends Column {
  notNull: boolean;
  /** SQL for a missing field. `now()` in it means the batch's arrival time. */
  default?: string;
  /** SQL over the other columns. Such a column is never read from input. */
  generated?: string;
}

/** All that decides which rows and rejects a batch gives. Plain JSON. */
export interface RowSchema {
  columns: DeclaredColumn[];
  /** The conditions of CHECK constraints, as SQL. */
  checks: string[];
  options: FormatOptions;
  /** The parsed contents of the file that the `expectations` option names. */
  suite?: unknown;
}
