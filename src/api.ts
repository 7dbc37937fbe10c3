// The types of the library entry. The server and the commands see the engine only through them.
import type { Row as AnyRow, Column } from './client/messages.ts';
import type { Clock } from './clock.ts';
import type { SourceStatus } from './connectors/status.ts';
import type { Dashboards } from './dashboards/read.ts';
import type { Batch, Receipt } from './formats/batch.ts';
import type { RowSchema } from './formats/schema.ts';
import type { Logger } from './log.ts';
import type { Interval } from './plan/interval.ts';
import type { Diagnostic } from './project/diagnostic.ts';
import type { Summary } from './summary.ts';

export type { Summary };

export interface OpenOptions {
  /** The data directory; `.freshet` in the project folder by default. */
  data?: string;
  env?: Record<string, string | undefined>;
  /** What DuckDB may hold in memory, such as `4GB`; the rest goes to disk. `FRESHET_MEMORY_LIMIT` or `1GB` by default. */
  memoryLimit?: string;
  /** With `false`, sources and sinks need no variables from `env`, and `start`, `runOnce` and `delete` are refused. */
  connectors?: boolean;
  /** For tests, in which no source runs: a push to a mirrored table stands for all that its source holds. @internal */
  mirrorsTakePushes?: boolean;
  clock?: Clock;
  log?: Logger;
}

export interface ReadOptions {
  /** A query's parameters, as text. */
  parameters?: Record<string, string>;
  /** Column names, each with a leading `-` for descending order. `_id` is the order of arrival. */
  order?: string[];
  limit?: number;
  /** `false` asks for the first rows alone, with no `next`, which spares keeping the others for later pages. */
  paged?: boolean;
  /** The `next` of the page before. */
  after?: string;
  /** Only these columns, and those of the key. */
  columns?: string[];
  /** Only rows whose columns have these values, given as text. */
  where?: Record<string, string>;
  /**
   * Only rows that hold each word of this text in one of the selected columns, in any letter case. `*` stands for any
   * characters, `"a b"` is one word, `column:word` looks in one column, and `-word` leaves rows out.
   */
  search?: string;
  range?: Period;
  summary?: Summary;
  /** To be quick, a subscription may start with the rows of a refresh up to two minutes old. A change follows. */
  recent?: boolean;
}

/** A stretch of time. It limits `column`, and feeds a query's parameters `since` and `until`. */
export interface Period {
  column?: string;
  /** ISO 8601. The start is included, and the end is not. */
  since?: string;
  until?: string;
  /** In place of `since`: it starts this long before the present, and moves with it. Zero keeps the open windows. */
  lastMs?: number;
}

export interface Result<Row = AnyRow> {
  columns: Column[];
  /** The rows as a JSON array, encoded as over HTTP. */
  json: string;
  /** `json`, parsed on each use. */
  readonly rows: Row[];
  next?: string;
}

export interface QueryOptions {
  /** Values, as text, for the parameters that the SQL does not give to the named queries that it reads. */
  parameters?: Record<string, string>;
  /** Cuts the result short at this many rows, or at its limits, instead of refusing one that is too large. */
  limit?: number;
  /** Someone waits for the answer: the limits are tight, and past a short queue the query is refused. */
  interactive?: boolean;
  /** In place of the usual ones. */
  limits?: Partial<QueryLimits>;
  signal?: AbortSignal;
}

export interface QueryLimits {
  ms: number;
  memoryBytes: number;
  /** Of the result. */
  rows: number;
  bytes: number;
}

export interface QueryResult<Row = AnyRow> extends Result<Row> {
  /** Whether `limit` left rows out. */
  truncated: boolean;
}

/** `json` is the event's data. After an `error`, a new `snapshot` follows if the fault heals. */
export interface LiveEvent {
  event: 'snapshot' | 'change' | 'error';
  json: string;
  /** Milliseconds from its cause until now: from the arrival of the rows, or else from when it began to be read. */
  ms?: number;
  /** With a snapshot: a SELECT that gives its rows. */
  sql?: string;
}

/** While the promise that a listener returns is pending, later changes merge or become a new snapshot. */
export type Listener = (event: LiveEvent) => void | Promise<void>;

/** What a view has done since the project was opened. */
export interface ViewWork {
  /** Times that it was filled from nothing. */
  starts: number;
  /** Refreshes of dirty scopes, and of a SELECT that is recomputed whole. */
  scoped: number;
  whole: number;
  /** Result rows that its refreshes have written. Where changes are passed on, unchanged rows are not. */
  recomputed: number;
  /** Result rows that were added or removed as they came, as a filter's or a join's are. */
  copied: number;
  /** Times that it was brought up to date, and the real milliseconds of all its work. */
  refreshes: number;
  ms: number;
}

export interface RelationInfo {
  name: string;
  kind: 'stream' | 'table' | 'view' | 'query';
  columns: Column[];
  /** `['_id']` for a hidden row id, which subscriptions add to each row; empty for a view of one row. */
  key: string[];
  appendOnly: boolean;
  /** The column that places a row in time: a window's start, or the event time. */
  time?: string;
  /** `top`: it keeps the first rows of each window. `sessions`: its windows are sessions. */
  shape?: 'top' | 'sessions';
  /**
   * How far apart its windows start, how long they are, and the columns that hold their starts and ends. Days and
   * months follow the project's calendar.
   */
  window?: { slide: Interval; size: Interval; start?: string; end?: string };
  /** How long a view keeps its rows, if not forever. */
  retentionMs?: number;
  /** The time of its newest events, if they are old: a log of last year. A live range then ends there. */
  present?: string;
  /** The streams, tables and views that it reads. */
  reads: string[];
  /** A view's or a query's SELECT, as written. */
  sql?: string;
  parameters?: { name: string; type: string; required: boolean }[];
  /** The format that a stream or table declares. */
  format?: Batch['format'];
  /** Rows that a stream or table has accepted and rejected. */
  counts?: { accepted: number; rejected: number };
  watermark?: string;
  /** What feeds a stream or table besides HTTP. `off` says why it does not run. */
  connector?: { name: string; off?: string };
  source?: SourceStatus;
  /** How a view is maintained. */
  upkeep?: Pick<ViewExplanation, 'stages' | 'state'>;
  work?: ViewWork;
  error?: string;
}

export interface ProjectInfo {
  name: string;
  timeZone: string;
  /** Grows with each edit that is applied. */
  revision: number;
  /** The time on the server's clock. */
  now: string;
  relations: RelationInfo[];
  sinks: { name: string; from: string; connector: string; off?: string; error?: string }[];
  /** The mistakes of an edit that was not applied, as they are printed. */
  mistakes?: string;
}

export interface Progress {
  rows: number;
  rejected: number;
  bytesRead: number;
  bytesTotal: number;
}

export interface ViewExplanation {
  name: string;
  key: string[];
  /** One line for each stage: how it is maintained, and what a change dirties. */
  stages: string[];
  /** What bounds its state. */
  state: string;
}

export interface Checked {
  diagnostics: Diagnostic[];
  views: ViewExplanation[];
}

export interface Verdict {
  view: string;
  rows: number;
  /** Rows that the batch has and the view lacks, and the reverse. */
  missing: number;
  extra: number;
  error?: string;
}

export interface Erasure {
  rows: number;
  rejects: number;
  /** What may still reflect the rows, such as frozen windows. */
  unrepaired: string[];
}

/** What a part of the pipeline has done since the project was opened. What does not apply to it is absent. */
export interface Measurement
  extends Partial<Record<'rows' | 'rejected' | 'late' | 'lost' | 'errors' | 'steps', number>> {
  kind: 'stream' | 'table' | 'view' | 'sink' | 'process';
  name: string;
  /** Real milliseconds of its steps, or the process's processor time. */
  workMs: number;
  /** The rest is how it stands now. `watermark` is in epoch milliseconds. */
  failing: boolean;
  lagMs?: number;
  watermark?: number;
  backlogBytes?: number;
  memoryBytes?: number;
}

/** A consistent copy of the data directory, made of hard links. Copy it elsewhere, then remove it. */
export interface DataSnapshot {
  /** Its folder, relative to the data directory. */
  path: string;
  /** Relative to that folder: all but `manifest.json`, which is best copied last. */
  files: string[];
}

/** An open project. Every method throws a `FreshetError`. */
export interface Freshet {
  describe(): ProjectInfo;
  /** The dashboard files with their defaults filled in, or the automatic dashboard. @internal */
  dashboards(): Dashboards;
  /** Whether a stream, view or query is the rejects or the sinks' rejects, or is made from them by any way. @internal */
  revealsRejects(name: string): boolean;
  /** How a stream or table reads its input. @internal */
  schemaOf(name: string): RowSchema;
  /**
   * Resolves once the rows are on disk and every later read shows them. For a day, a repeat with the same
   * `idempotencyKey` adds nothing and gets the same receipt.
   */
  push(name: string, rows: readonly object[] | Batch, idempotencyKey?: string): Promise<Receipt>;
  /** Reads a stream, table, view or query. */
  read<Row = AnyRow>(name: string, options?: ReadOptions): Promise<Result<Row>>;
  /** Runs one read-only SELECT over the project's relations, in a child process with limits. */
  query<Row = AnyRow>(sql: string, options?: QueryOptions): Promise<QueryResult<Row>>;
  /** Resolves, after the first snapshot, to a function that ends the subscription. */
  subscribe(name: string, options: ReadOptions, listener: Listener): Promise<() => void>;
  /** Runs the sources and sinks, and applies edits, until `close`. Resolves once every source's port listens. */
  start(): Promise<void>;
  /** Reads the sources to their end, and brings every view and sink up to date, open windows too. */
  runOnce(onProgress?: (progress: Progress) => void): Promise<Progress>;
  /** Does all the work that is due at the clock's time: watermarks, retention, subscriptions and sinks. */
  settle(): Promise<void>;
  /** Reads the project's files again and applies them, unless they have mistakes. */
  reload(): Promise<Diagnostic[]>;
  verify(): Promise<Verdict[]>;
  rebuild(): Promise<void>;
  delete(name: string, where: string): Promise<Erasure>;
  retry(name: string): Promise<Receipt>;
  /** The counters behind freshet.metrics. */
  measure(): Measurement[];
  /** It holds every row that has been acknowledged, and lasts for a day unless rows are erased. */
  snapshot(): Promise<DataSnapshot>;
  close(): Promise<void>;
}
