// What the engine runs. SQL is built by functions from a SELECT to a SELECT, so that the same stage serves a
// change, a scope and a whole batch. Rows on their way between stages carry `_diff`: 1 to add, -1 to take back.
import type { Comparator, Ordering } from '../sql/ast.ts';
import type { Column } from '../sql/database.ts';
import type { WindowFields, WindowSpec } from './windows.ts';

/** With `many` rows, it gives the same result by SQL that takes longer to plan and is quicker to run. */
export type Sql = (rows: string, many?: boolean) => string;

/** The part of a stage's result that one statement computes. */
export interface Cut {
  /** A condition on a window's end. */
  keep: Sql;
  many?: boolean;
  /** The ends that `keep` lets through, if they are few and follow each other. */
  ends?: number[];
}

export const uncut: Cut = { keep: () => 'true' };

/** Work on single rows of a relation or an earlier stage. It keeps no state. */
export interface Branch {
  source: string;
  select: Sql;
}

export type Stage = ScopeStage | WholeStage | JoinStage | CopyStage;

/** The rows that a stage stores as its result. */
export interface Layout {
  fields: string[];
  key: string[];
  /** Rows are found by a hash of these. */
  hashed: string[];
  /** The field with a row's window end, where the stage works by window. */
  at?: string;
}

/** Keeps its input, or partials of it, and recomputes the scopes that a change touches. */
export interface ScopeStage {
  kind: 'scope';
  id: string;
  input: Branch[];
  /** Input rows to state rows. With `time`, these have a column `__t`. */
  fold: Sql;
  /** Merges state rows without changing the result. */
  compact?: Sql;
  /** Identifies a state row, if the input takes rows back. */
  stateKey?: string[];
  time?: WindowTime | SessionTime;
  /** State rows to result rows. */
  body(state: string, cut: Cut): string;
  output: Layout;
}

/** `__t` is a window's end or, with `panes`, the end of a slice of time that several windows share. */
export interface WindowTime {
  kind: 'window';
  panes?: { paneMs: number; slideMs: number; sizeMs: number };
}

/** `__t` is a row's time. */
export interface SessionTime {
  kind: 'session';
  gapMs: number;
  /** Each state row's session, as `start_ms` and `end_ms`. */
  sessions: Sql;
}

export interface WholeStage {
  kind: 'whole';
  id: string;
  relations: string[];
  body(relation: (name: string) => string): string;
  output: Layout;
}

export interface JoinSide {
  input: Branch[];
  fields: string[];
  key: string[];
  retracts: boolean;
  hashed: string[];
  /** `own comparator other` holds for every match. */
  bounds: { own: string; comparator: Comparator; other: string }[];
  /** What rows of this side, with their `_diff`, give with the other side's rows. */
  direct?(own: string, other: string): string;
  /** The other side's results that depend on all of this side's rows: NULL padding, ASOF matches, subqueries. */
  indirect?(own: string, other: string): string;
}

/** Keeps both inputs and passes on only the change to its result. */
export interface JoinStage {
  kind: 'join';
  id: string;
  sides: [left: JoinSide, right: JoinSide];
  condition: string;
  /** In an ASOF join, the right side's equality fields. */
  asofKeys?: string[];
  fields: string[];
  body(left: string, right: string): string;
}

/** Stores rows as they come. */
export interface CopyStage {
  kind: 'copy';
  id: string;
  input: Branch[];
  retracts: boolean;
  output: Layout;
}

/** What is known of a relation's stored rows, by the names of their fields. */
export interface Shape {
  columns: (Column & { field: string })[];
  /** The type of each stored field. */
  types: Record<string, string>;
  key: string[];
  /** The key is what the user grouped by. */
  naturalKey: boolean;
  /** The parts of the key that are sequence numbers of events. */
  arrival: string[];
  appendOnly: boolean;
  /** A view's ORDER BY, over single fields. */
  order?: Ordering[];
  /** Grows from row to row, if the rows come from one stream in its order. */
  sequence?: string;
  /** `origin` is the stream whose event time it is, unchanged. */
  time?: { field: string; origin?: string };
  window?: { fields: WindowFields; spec: WindowSpec; keys: string[]; origin?: string };
  /**
   * How the rows depend on a stream with a retention: they leave with their events, or they are windows that
   * can be frozen first, or they are totals that nothing could restore. `scattered` rows are not ordered
   * by that stream's arrivals, so those that have left cannot be told from the others by their place.
   */
  expiry?: { stream: string; effect: 'rows' | 'windows' | 'totals'; scattered?: boolean };
}

export const added: Sql = (rows) => `SELECT *, 1 AS _diff FROM (${rows})`;

export function unionOf(branches: Branch[], rowsOf: (source: string) => string): string {
  return branches.map(({ source, select }) => `(${select(rowsOf(source))})`).join(' UNION ALL BY NAME ');
}

/** A stage's whole result as one SELECT, from its relations' rows alone. */
export function batchOf(stages: Stage[], id: string, relation: (name: string) => string): string {
  const stage = stages.find((candidate) => candidate.id === id);
  if (!stage) return relation(id);
  const read = (input: Branch[]): string => unionOf(input, (source) => added(batchOf(stages, source, relation)));
  const pick = (fields: string[], input: Branch[]): string => `SELECT ${listOf(fields)} FROM (${read(input)})`;
  switch (stage.kind) {
    case 'scope':
      return stage.body(stage.fold(read(stage.input)), uncut);
    case 'whole':
      return stage.body(relation);
    case 'copy':
      return pick(stage.output.fields, stage.input);
    case 'join':
      return stage.body(...(stage.sides.map((side) => pick(side.fields, side.input)) as [string, string]));
  }
}

/** A select list, which cannot be empty. */
export function listOf(fields: string[]): string {
  return fields.length > 0 ? fields.join(', ') : 'true AS __row';
}
