// What the server sends. Nothing here may import the engine, whose types need DuckDB's and Node's.

export type Row = Record<string, unknown>;

export interface Column {
  name: string;
  /** DuckDB's name for the type. */
  type: string;
}

export interface Receipt {
  accepted: number;
  rejected: number;
  /** The first few rejects. */
  errors: { reason: string; origin: string }[];
}

export interface Problem {
  detail: string;
  hint?: string;
  /** The HTTP status. An error of a subscription has one only if the subscription did not start. */
  status?: number;
  /** Of a mistake in SQL. */
  position?: { line: number; column: number };
}

export interface Snapshot<R = Row> {
  columns: Column[];
  key: string[];
  rows: R[];
}

export interface Change<R = Row> {
  upsert: R[];
  /** Only the columns of the key. */
  remove: Partial<R>[];
}

/** `ms` is the server's time from the message's cause until it was sent. */
export type Message =
  | { event: 'snapshot'; data: Snapshot; ms?: number; sql?: string }
  | { event: 'change'; data: Change; ms?: number }
  | { event: 'error'; data: Problem };
