// What a panel shows, however it was chosen. Plain JSON.
import type { Column } from '../../../src/sql/database.ts';
import type { Request } from '../live/connection.ts';

interface Common {
  title: string;
  request: Request;
}

/** The columns that place a row in time. Only windows have an `end`. */
export interface Period {
  start: Column;
  end?: Column;
}

export interface NumbersPanel extends Common {
  type: 'numbers';
  columns: Column[];
}

export interface SeriesPanel extends Common {
  type: 'series';
  period: Period;
  /** One series for each combination of their values. */
  categories: Column[];
  /** One is drawn at a time. */
  measures: [Column, ...Column[]];
}

export interface BarsPanel extends Common {
  type: 'bars';
  /** Only the newest window is shown. */
  period?: Period;
  labels: Column[];
  /** The first gives a bar its length. */
  measures: [Column, ...Column[]];
}

export interface TablePanel extends Common {
  type: 'table';
  columns: Column[];
}

export type Panel = NumbersPanel | SeriesPanel | BarsPanel | TablePanel;
