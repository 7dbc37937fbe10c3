// What a project and its sandbox say to each other. Each request has one reply, and they take turns.
import type { QueryLimits } from '../../api.ts';
import type { Fault, Position } from '../../error.ts';
import type { Catalog } from '../../plan/catalog.ts';
import type { QueryPlan } from '../../plan/project.ts';
import type { TimeRange } from '../../plan/time-ranges.ts';
import type { Column } from '../../sql/database.ts';

/** As much of a project as it takes to plan a SELECT. Connectors' options, and so all secrets, stay behind. */
export interface Outline {
  timeZone: string;
  macros: string[];
  catalog: Catalog;
  queries: ReadonlyMap<string, QueryPlan>;
}

export interface Question {
  sql: string;
  parameters: Record<string, string>;
  now: number;
  /** By relation id. */
  watermarks: ReadonlyMap<string, number>;
  limits: QueryLimits;
}

/** One mention of a stream, table or view. */
export interface Need {
  id: string;
  lastWindow: boolean;
  time: TimeRange | undefined;
}

export interface Sources {
  /** A SELECT for each need. */
  selects: string[];
  /** All that those read. */
  files: string[];
}

export interface Order extends Sources {
  limit: number | undefined;
  /** Where what does not fit in memory may go. */
  spill: { directory: string; bytes: number } | undefined;
}

export interface Rows {
  columns: Column[];
  /** JSON objects, with commas between them. */
  text: string;
  truncated: boolean;
}

export interface Requests {
  open(outline: Outline): Promise<void>;
  plan(question: Question): Promise<Need[]>;
  /** Runs what was planned last. */
  run(order: Order): Promise<Rows>;
}

export interface Request {
  method: keyof Requests;
  argument: unknown;
}

export interface Reply {
  value?: unknown;
  error?: { fault: Fault; message: string; hint?: string; position?: Position };
  /** It should take no further query: it holds much memory, or its DuckDB may be broken. */
  spent: boolean;
}
