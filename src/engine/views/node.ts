import type { ViewWork } from '../../api.ts';
import type { Range } from '../../delivery/feed.ts';
import type { Branch } from '../../plan/stages.ts';
import { unionOf } from '../../plan/stages.ts';
import type { Connection } from '../../sql/database.ts';
import type { Table } from './table.ts';

/** A change to a relation or a stage's result. */
export interface Change {
  /** A SELECT of the rows with their `_diff`, valid until the call that got it resolves. No key is added twice. */
  rows: string;
  /** It takes no row back. */
  onlyAdds: boolean;
  /** About how many rows there are, if that is known. */
  size?: number;
  /** The rows leave because their events have expired. */
  expiry?: boolean;
}

/** A stage at work. */
export interface Node {
  /** Creates its tables, given a SELECT without rows for each source. */
  create(empty: (source: string) => string): Promise<void>;
  absorb(source: string, change: Change): Promise<void>;
  /** Brings its result up to date with all that it has absorbed. */
  refresh(): Promise<void>;
  /** Drops the state of the windows that end at or before a time. */
  freeze?(through: number): Promise<void>;
  /** Drops the state of expired windows up to a time, if no one can want it. The result holds none of them. */
  forgo?(through: number): Promise<void>;
  readonly result?: Table;
}

export interface NodeHost {
  connection: Connection;
  work: ViewWork;
  table(role: string, hashed: string[], order?: { before?: string; after?: string }): Table;
  /** The name of a TEMP table that is this node's alone. */
  temporary(role: string): string;
  /** Plain JSON that is saved with each checkpoint. */
  memory<T extends object>(initial: T): T;
  /** Whether anyone needs the changed rows, and not only the news that rows changed. */
  wantsRows(): boolean;
  /** `windows` are the ends of those that changed. */
  emit(change: Change | undefined, windows?: Range): Promise<void>;
  /** Windows that end at or before this never change again. */
  frozenThrough(): number;
  /** Gives up the windows that have expired and that no one can want, and tells the last time at which they end. */
  forgoExpired(): number;
  /** All stored rows of a relation, as far as this view has absorbed it. */
  rowsOf(relation: string): string;
}

/** What the branches that read `source` make of its rows, if there are any. */
export function through(input: Branch[], source: string, rows: string): string | undefined {
  const reading = input.filter((branch) => branch.source === source);
  return reading.length > 0 ? unionOf(reading, () => rows) : undefined;
}

export const withDiff = (rows: string, diff: number): string => `SELECT *, ${diff} AS _diff FROM (${rows})`;
