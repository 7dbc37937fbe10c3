// What a type of chart makes of its rows.
import type { Row } from '../../live/connection.ts';
import type { Pen } from './pen.ts';
import type { Axes, Plane } from './plane.ts';

/** In pixels of the canvas. */
export interface Spot {
  x: number;
  y: number;
}

/** An entry of the legend. Colours are CSS variables. */
export interface Key {
  name: string;
  color: string;
}

export interface Legend {
  keys: Key[];
  /** The ends of a scale of colours. */
  ramp?: { label: string; low: string; high: string };
  notes: string[];
}

/** What the pointer is on. */
export interface Probe {
  title: string;
  remark?: string;
  lines: { name: string; value: string; color?: string; pointed?: boolean }[];
  /** What a click chooses. */
  row?: Row;
  paint(pen: Pen): void;
}

export interface Entry {
  text: string;
  exact: string;
}

/** The values that are drawn. The first entry of a row names it. */
export interface Sheet {
  headings: string[];
  length: number;
  row(index: number): Entry[];
}

export interface Figure extends Axes {
  /** A sentence for those who cannot see it. */
  description: string;
  legend: Legend;
  /** All but the series that `stressed` names are faint. */
  paint(pen: Pen, plane: Plane, stressed?: string): void;
  probe(spot: Spot, plane: Plane): Probe | undefined;
  /** Where the arrow keys go, from left to right. */
  stops(plane: Plane): Spot[];
  sheet(): Sheet;
  /** A value of `x` as an instant, if it is a time. */
  instant?(x: number): number;
}
