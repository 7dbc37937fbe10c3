import type { Column } from '../../../src/sql/database.ts';
import { isAdditive } from '../layout/columns.ts';
import type { Row } from '../live/connection.ts';
import type { Window, Windows } from './windows.ts';

export interface Series {
  name: string;
  /** One for each window; null is a gap. */
  values: (number | null)[];
  /** The sum of the categories that are too small for a series of their own. */
  rest?: boolean;
}

export interface Plot {
  windows: Window[];
  series: Series[];
  /** Categories that are not drawn, since their values cannot be summed. */
  omitted: number;
}

export const mostSeries = 8;
const mostSteps = 180;
const mostSlides = 120;

/**
 * The newest windows as an unbroken run, with an empty one wherever there were no rows. `closedUntil` carries the
 * run on past the last row, so that a source that has gone quiet shows as quiet.
 */
export function fillWindows({ list, step, overlapping }: Windows, closedUntil = 0): Window[] {
  const newest = list.at(-1);
  if (!newest || step === 0) return list;
  const size = newest.end - newest.start;
  // Times that fall on no grid are readings, not windows: nothing is missing between them.
  if (size === 0 && step < 86_400_000 * 0.9 && list.some(({ start }) => (newest.start - start) % step !== 0)) {
    return list;
  }
  const idleSteps = Math.max(0, Math.floor((closedUntil - newest.start - (size || step)) / step));
  const last = newest.start + idleSteps * step;
  const first = last - ((overlapping ? mostSlides : mostSteps) - 1) * step;

  const filled: Window[] = [];
  // Half a step of slack, since days and months vary in length.
  const fill = (from: number, until: number): void => {
    const skipped = Math.max(0, Math.ceil((first - from) / step));
    for (let start = from + skipped * step; start < until - step / 2; start += step) {
      filled.push({ start, end: start + size, rows: [] });
    }
  };
  for (const [index, window] of list.entries()) {
    if (window.start >= first) filled.push(window);
    const next = overlapping || size === 0 ? window.start + step : window.end;
    fill(next, list[index + 1]?.start ?? (idleSteps > 0 ? last + step : next));
  }
  // A chart of the past begins at its rows; a live one keeps its width as they scroll away.
  const firstRows = filled.findIndex(({ rows }) => rows.length > 0);
  return closedUntil > 0 ? filled : filled.slice(Math.max(0, firstRows - 1));
}

/** One series for each of the largest categories, by name so that they keep their places as they change. */
export function plot(windows: Window[], measure: Column, category: (row: Row) => string): Plot {
  const additive = isAdditive(measure);
  const blank = (): Series['values'] => windows.map(() => (additive ? 0 : null));
  const byName = new Map<string, Series & { weight: number }>();
  for (const [index, { rows }] of windows.entries()) {
    for (const row of rows) {
      const name = category(row);
      const series = byName.get(name) ?? { name, values: blank(), weight: 0 };
      byName.set(name, series);
      if (row[measure.name] == null) continue;
      const value = Number(row[measure.name]);
      series.values[index] = additive ? (series.values[index] ?? 0) + value : value;
      series.weight += Math.abs(value);
    }
  }
  const ranked = [...byName.values()].sort((a, b) => b.weight - a.weight);
  const smaller = ranked.length > mostSeries ? ranked.splice(additive ? mostSeries - 1 : mostSeries) : [];
  const series: Series[] = ranked
    .map(({ name, values }) => ({ name, values }))
    .sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
  if (!additive || smaller.length === 0) return { windows, series, omitted: smaller.length };
  const values = windows.map((_, index) => smaller.reduce((sum, other) => sum + (other.values[index] ?? 0), 0));
  return { windows, series: [...series, { name: `${smaller.length} others`, values, rest: true }], omitted: 0 };
}
