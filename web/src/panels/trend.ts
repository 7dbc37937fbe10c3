// A number's present value, and the way that it came there.
import type { RelationInfo } from '../../../src/api.ts';
import type { Field } from '../../../src/dashboards/model.ts';
import type { Interval } from '../../../src/plan/interval.ts';
import type { Row } from '../live/connection.ts';

export interface Point {
  at: number;
  /** Null for a gap. */
  value: unknown;
}

export interface Trend {
  /** Oldest first. The last is the value to show. */
  points: Point[];
  /** The last value counts a window that has not ended, so it cannot be compared with the others. */
  partial: boolean;
}

/** The length of an interval, or the most that it can be. */
const longest = ({ months, days, ms }: Interval): number =>
  (months * 31 + days) * 86_400_000 + ms + (months || days ? 3_600_000 : 0);

export function slides({ window }: RelationInfo): boolean {
  return window !== undefined && longest(window.slide) < longest(window.size);
}

/** `rows` are newest first. A window without rows counts as zero, and has no average. */
export function trendOf(rows: Row[], field: Field, along: Field, relation: RelationInfo, now: number): Trend {
  const all = rows
    .map((row) => ({ at: Date.parse(String(row[along.name])), value: row[field.name], thinned: Boolean(row._skipped) }))
    .filter(({ at }) => !Number.isNaN(at))
    .reverse();
  const { window } = relation;
  if (!window || ![window.start, window.end].includes(along.name)) return { points: all, partial: false };

  const step = longest(window.slide);
  const endOf = (at: number): number => (along.name === window.end ? at : at + longest(window.size));
  // Sliding windows that reach further hold only the tail of the rows.
  const begun = slides(relation) ? all.filter(({ at }, place) => place === 0 || endOf(at) <= now + step) : all;
  const value = field.additive ? 0 : null;
  const points: Point[] = begun.flatMap((point, place) => {
    const before = begun[place - 1];
    if (!before || point.thinned || point.at - before.at < step * 1.5) return [point];
    return [{ at: before.at + step, value }, { at: point.at - step, value }, point];
  });
  const last = points.at(-1);
  if (!last) return { points, partial: false };
  // A window without rows is not known to be empty until the watermark has passed it.
  const closedUntil = Math.min(now, Date.parse(relation.watermark ?? '') || now);
  const missed = Math.floor((closedUntil - endOf(last.at)) / step);
  if (missed > 0) points.push({ at: last.at + step, value }, { at: last.at + missed * step, value });
  return { points, partial: field.additive && !slides(relation) && endOf(last.at) > now };
}
