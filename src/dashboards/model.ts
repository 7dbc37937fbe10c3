// A dashboard as the page gets it: checked, with every default filled in. Plain JSON.
import type { Column } from '../sql/database.ts';

export interface Dashboard {
  /** Its file's name without the ending, which stands in the URL. */
  name: string;
  title: string;
  description?: string;
  /** Each panel's header shows its latency. */
  latency: boolean;
  controls: Control[];
  panels: Panel[];
}

/** A control's value stands in the URL under its name. It feeds each query parameter of that name. */
export type Control = TimeControl | ChoiceControl | ValueControl;

/** Limits each panel that has a `time`, and feeds the parameters `since` and `until`. */
export interface TimeControl {
  type: 'time';
  name: string;
  label: string;
  /** The length of the live range at first. Without it, all rows are shown. */
  defaultMs?: number;
}

/** A `select` takes one of the options. A `search` takes any text, and suggests them. */
export interface ChoiceControl {
  type: 'select' | 'search';
  name: string;
  label: string;
  default?: string;
  options?: string[] | { from: string; column: string };
}

/** A value that a click sets, shown as a chip that can be cleared. */
export interface ValueControl {
  type: 'value';
  name: string;
  label: string;
  default?: string;
}

export type Unit =
  'bytes' | 'percent' | 'seconds' | 'milliseconds' | 'meters' | { currency: string } | { suffix: string };

/** A column, and how to show it. */
export interface Field extends Column {
  label: string;
  unit?: Unit;
  /** A count or a sum: it is zero where there are no rows, and it can be stacked. */
  additive: boolean;
  /** It counts distinct values, which two rows may share. */
  distinct?: boolean;
}

interface Common {
  /** Unique in its dashboard. */
  id: string;
  title: string;
  description?: string;
  /** Of 12 columns. */
  width: number;
  /** In rows of about 100 pixels. */
  height: number;
  /** A stream, table, view or query. */
  from: string;
  /** Fixed values for the query's parameters. Controls feed the others. */
  parameters: Record<string, string>;
  /** Columns that must equal a fixed value, or a control's value while it has one. */
  where: Record<string, { value: string } | { control: string }>;
  /** The column that the time control limits. */
  time?: string;
  /** A click on a row, a bar or a mark sets each of these controls to that column's value. */
  click: Record<string, string>;
  /** Column names, each with a leading `-` for descending order. */
  order: string[];
  limit?: number;
}

/** The newest row's values. With `trend`, earlier rows make a sparkline and a change. */
export interface NumberPanel extends Common {
  type: 'number';
  values: Field[];
  trend?: Field;
}

/** `bars` here stand upright along a time or a category. Each `y`, or each value of `by`, is a series. */
export interface SeriesPanel extends Common {
  type: 'line' | 'area' | 'bars';
  x: Field;
  y: Field[];
  by?: Field;
  stacked: boolean;
}

/** Lying bars, in the panel's order. The first value gives the length. */
export interface RankingPanel extends Common {
  type: 'ranking';
  labels: Field[];
  values: Field[];
  /** Only the rows with the greatest value of this column are shown: the newest window. */
  newest?: Field;
}

export interface ScatterPanel extends Common {
  type: 'scatter';
  x: Field;
  y: Field;
  by?: Field;
  size?: Field;
}

export interface HistogramPanel extends Common {
  type: 'histogram';
  x: Field;
  bins: number;
  /** What each row counts for. */
  weight?: Field;
}

export interface HeatmapPanel extends Common {
  type: 'heatmap';
  x: Field;
  y: Field;
  value: Field;
}

export interface TablePanel extends Common {
  type: 'table';
  columns: Field[];
}

/** The newest rows as lines, with a search box of its own. */
export interface LogPanel extends Common {
  type: 'log';
  columns: Field[];
}

export type Marks =
  | { kind: 'points'; lat: Field; lon: Field; size?: Field }
  | { kind: 'cells'; cell: Field }
  | { kind: 'routes'; ends: [Place, Place]; size?: Field };

/** Coordinates, or the centre of a geohash cell. */
export type Place = { lat: Field; lon: Field } | { cell: Field };

export interface MapPanel extends Common {
  type: 'map';
  marks: Marks;
  color?: Field;
  /** Shown on hover. */
  details: Field[];
  /** A click anywhere sets these two controls, and the place is marked with a circle of `meters`. */
  pick?: { lat: string; lon: string; meters?: number };
  /** West, south, east and north. Without it, the map first fits its rows. */
  bounds?: [number, number, number, number];
  /** Where the page fetches the project's own GeoJSON, relative to itself. */
  outlines?: string;
  /** The street map: a URL with `{z}`, `{x}` and `{y}`, or empty for none. Nothing is fetched until it is `shown`. */
  streets: { url: string; attribution: string; shown: boolean };
}

export type Panel =
  | NumberPanel
  | SeriesPanel
  | RankingPanel
  | ScatterPanel
  | HistogramPanel
  | HeatmapPanel
  | TablePanel
  | LogPanel
  | MapPanel;
