import type { z } from 'zod';
import type { Clock } from '../clock.ts';
import type { Feed } from '../delivery/feed.ts';
import type { Logger } from '../log.ts';
import type { Column, Connection } from '../sql/database.ts';

/** A sink as a project declares it. `options` have passed the connector's schema, and may hold secrets. */
export interface SinkSpec {
  connector: string;
  options: unknown;
  emit?: 'changes' | 'closed';
  key?: string[];
}

export type FeedShape = Pick<Feed, 'columns' | 'key' | 'axis'>;

export interface SinkMistake {
  message: string;
  hint?: string;
}

/** What the engine gives to a sink. */
export interface SinkHost {
  name: string;
  spec: SinkSpec;
  feed: Feed;
  projectDirectory: string;
  /** This sink's own folder in the data directory. */
  stateDirectory: string;
  clock: Clock;
  log: Logger;
  redact(text: string): string;
  /** Counts rows that the target has taken. */
  delivered(rows: number): void;
  /** Stores rows that the target refused for good. */
  refused(rows: { reason: string; raw: string }[]): Promise<void>;
}

export interface Sink {
  /** Delivers all that is due and makes progress durable. After it throws, the next call goes on from there. */
  sync(signal: AbortSignal): Promise<void>;
  /** The least time between syncs. */
  readonly paceMs: number;
  /** The `_at` up to which the last successful sync had everything; -Infinity before the first. */
  readonly deliveredThrough: number;
  /** After an erasure and a sync, clears erased values from the state directory. Names what it cannot repair. */
  forget(): Promise<string[]>;
  close(): Promise<void>;
}

export type SinkConnector<Options = unknown> = BulkConnector<Options> | RowConnector<Options>;

interface Described<Options> {
  options: z.ZodObject & z.ZodType<Options>;
  check(connection: Connection, options: Options, feed: FeedShape): Promise<SinkMistake[]>;
}

/** Reads the feed by itself, in SQL. */
export interface BulkConnector<Options> extends Described<Options> {
  kind: 'bulk';
  open(options: Options, host: SinkHost): Promise<Sink>;
}

/** Sends batches of changed rows. The runtime finds the changes, names the batches, retries and keeps progress. */
export interface RowConnector<Options> extends Described<Options> {
  kind: 'rows';
  emit: 'changes' | 'closed';
  /** Whether a new sink gets the rows that are already there. */
  start: 'beginning' | 'now';
  connect(options: Options, name: string): RowTarget;
}

export interface RowTarget {
  /** Names where the rows go. When it changes, the sink starts afresh. */
  identity: string;
  /** Whether it is told of removed rows. */
  removes: boolean;
  batchRows: number;
  /** A batch ends with the row that takes its values to about this size. */
  batchBytes: number;
  /** Wraps a SELECT of rows with these columns, and adds `__payload`: the text that is sent for a row. */
  render(connection: Connection, rows: string, columns: Column[]): Promise<string>;
  /** Throws only when `signal` aborts. */
  send(batch: RowBatch, signal: AbortSignal): Promise<Answer>;
  close(): Promise<void>;
}

export interface RowBatch {
  /** The same whenever this batch is sent again, and never that of another. */
  id: string;
  /** Each key, a JSON object, is here at most once. A change without a payload removes its row. */
  changes: { key: string; payload: string | null }[];
}

export type Answer =
  | { outcome: 'accepted' }
  | { outcome: 'retry'; reason: string; afterMs?: number }
  /** The batch will never be taken as it is, though some of its rows might. */
  | { outcome: 'refused'; reason: string };
