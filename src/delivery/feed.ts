import type { Column, Connection } from '../sql/database.ts';

/** Both ends are included, and may be infinite. */
export interface Range {
  from: number;
  to: number;
}

/** A stream, table, view or query as a sink sees it. */
export interface Feed {
  columns: Column[];
  /** The columns that identify a row; `['_id']` when the view has no key of its own. */
  key: string[];
  /**
   * What a row's `_at` is. `arrival`: the sequence number of its event; rows are only ever added, with greater
   * numbers. `event`: the same number, for rows that may change later, as joined ones do.
   * `window`: its window's end in epoch milliseconds. `none`: always 0.
   */
  axis: 'arrival' | 'event' | 'window' | 'none';
  /** Whether the relation, or a stream under it, has a retention. */
  expires: boolean;
  /** Stays the same across restarts, until an edit or a `delete` may have changed rows of the past. */
  fingerprint: string;
  /**
   * Brings the relation up to date and lends out a snapshot of it. The engine goes on meanwhile, but holds on
   * to memory and files until `read` settles, so wait for no network in it. If `read` throws, the next
   * snapshot's `touched` and `changedIds` still cover this one's.
   */
  take<T>(read: (snapshot: FeedSnapshot) => Promise<T>): Promise<T>;
}

export interface FeedSnapshot {
  /** The sink's own connection, in a transaction that may write only to TEMP tables, which outlive it. */
  connection: Connection;
  /** A SELECT of the rows whose `_at` is in `range`: the feed's columns, `_id` (a stable VARCHAR) and `_at`. */
  rows(range?: Range): string;
  /** Where rows may differ from the last snapshot: all of them at first, and none when it is undefined. */
  touched: Range | undefined;
  /** A SELECT of the `_id`s that came, went or changed, if the sink asked for them and they are known. */
  changedIds: string | undefined;
  /** Windows with `_at` up to this are closed. Infinite without windows, and at the end of `run --once`. */
  closedThrough: number;
  /** Rows with `_at` up to this may have left by retention. Sinks keep those that they got. */
  expiredThrough: number;
}
