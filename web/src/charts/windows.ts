import type { Period } from '../layout/panel.ts';
import type { Row } from '../live/connection.ts';

export interface Window {
  start: number;
  /** Equal to `start` when the rows do not give an end. */
  end: number;
  rows: Row[];
}

export interface Windows {
  /** Oldest first. */
  list: Window[];
  /** From one window's start to the next; 0 if the rows do not show it. */
  step: number;
  overlapping: boolean;
}

/**
 * Groups rows, newest first, by window. `cut` says that the row limit was reached, so the oldest window may lack
 * rows. Open sliding windows that reach past the newest slide are left out: they hold only its tail, and would make
 * every series fall away at its right edge.
 */
export function groupWindows(rows: Row[], period: Period, cut: boolean, closedUntil = 0): Windows {
  const byStart = new Map<number, Window>();
  for (const row of rows) {
    const start = Date.parse(String(row[period.start.name]));
    if (Number.isNaN(start)) continue;
    const end = period.end ? Date.parse(String(row[period.end.name])) : start;
    const window = byStart.get(start) ?? { start, end, rows: [] };
    window.rows.push(row);
    byStart.set(start, window);
  }
  const all = [...byStart.values()].reverse();
  const newest = all.at(-1);
  if (!newest) return { list: [], step: 0, overlapping: false };

  let step = newest.end - newest.start || Number.POSITIVE_INFINITY;
  let overlapping = false;
  for (const [index, { start }] of all.entries()) {
    const before = all[index - 1];
    if (!before) continue;
    step = Math.min(step, start - before.start);
    overlapping ||= start < before.end;
  }
  const whole = cut && all.length > 1 ? all.slice(1) : all;
  const filled = overlapping ? whole.filter(({ end }) => end <= Math.max(newest.start + step, closedUntil)) : whole;
  return { list: filled.length > 0 ? filled : whole.slice(0, 1), step: Number.isFinite(step) ? step : 0, overlapping };
}
