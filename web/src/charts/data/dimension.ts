import type { Row } from '../../live/connection.ts';
import type { Axis } from '../canvas/axis.ts';

/** Where a column's values lie along an axis. A place is a time, a number, or the index of a category. */
export interface Dimension {
  axis: Axis;
  /** Nothing for a row that is not drawn. */
  place(row: Row): number | undefined;
  /** What people call a place, and its exact value. */
  name(place: number): string;
  exact(place: number): string;
  /** How much of the axis a bar or a cell may take. */
  width: number;
  /** For windows and categories: the places between two that have rows, or between one and the axis's end. */
  between?(after: number | undefined, before: number | undefined): number[];
  /** The place of a window that is still filling. */
  open?: number;
  /** The place that sums up the small categories. */
  rest?: number;
  /** A place as an instant, if it is a time. */
  instant?(place: number): number;
  /** Says what is left out. */
  note?: string;
}
