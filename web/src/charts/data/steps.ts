// The even steps that windows start at, known from a view or found in the times themselves.
import { wordsOf } from '../../../../src/dashboards/names.ts';
import type { Interval } from '../../../../src/plan/interval.ts';
import type { Column } from '../../../../src/sql/database.ts';
import type { Zone } from '../../format/zone.ts';
import { differences } from './numbers.ts';

const [second, minute, hour, day] = [1000, 60_000, 3_600_000, 86_400_000];

const fixed = (ms: number): Interval => ({ months: 0, days: 0, ms });
const days = (count: number): Interval => ({ months: 0, days: count, ms: 0 });
const months = (count: number): Interval => ({ months: count, days: 0, ms: 0 });

const units = new Map(
  Object.entries({
    second: fixed(second),
    minute: fixed(minute),
    hour: fixed(hour),
    day: days(1),
    week: days(7),
    month: months(1),
    quarter: months(3),
    year: months(12),
  }),
);

/** In milliseconds; for days and months, on average. */
export function lengthOf(interval: Interval): number {
  return (interval.months * 30.436875 + interval.days) * day + interval.ms;
}

/** Times that are one interval apart, numbered from one of them. Days and months follow the zone's calendar. */
export class Steps {
  readonly length: number;
  readonly #interval: Interval;
  readonly #zone: Zone;
  readonly #origin: number;

  constructor(interval: Interval, origin: number, zone: Zone) {
    this.length = lengthOf(interval);
    this.#interval = interval;
    this.#zone = zone;
    this.#origin = origin;
  }

  at(index: number): number {
    if (this.#interval.ms > 0) return this.#origin + index * this.length;
    // The origin is a midnight, unless the clocks skipped it.
    const wall = new Date(Math.floor(this.#zone.wall(this.#origin) / day) * day);
    wall.setUTCMonth(wall.getUTCMonth() + index * this.#interval.months);
    const midnight = wall.getTime() + index * this.#interval.days * day;
    const instant = this.#zone.instant(midnight);
    return instant + Math.max(0, midnight - this.#zone.wall(instant));
  }

  /** The number of the nearest step. */
  nearest(time: number): number {
    return Math.round((time - this.#origin) / this.length);
  }

  /** The number of the last step that is not after `time`. */
  floor(time: number): number {
    const index = this.nearest(time);
    return this.at(index) > time ? index - 1 : index;
  }
}

/**
 * The interval between the windows that start at these sorted times, or nothing if they look like the times of
 * events. `size` is the length of one window, if the rows give it.
 */
export function findInterval(times: number[], column: Column, zone: Zone, size?: number): Interval | undefined {
  const named = unitIn(column);
  const gaps = differences(times);
  const short = (size ?? lengthOf(named ?? days(1))) < day - hour;
  const isMidnight = (time: number): boolean => (zone.wall(time - 1) + 1) % day === 0 || zone.wall(time) % day === 0;
  if (!short && times.every(isMidnight))
    return calendarInterval(
      times.map((time) => zone.wall(time)),
      named,
      size,
    );

  const step = [...gaps, size ?? 0].reduce(commonDivisor, 0);
  if (size !== undefined) return fixed(step);
  if (gaps.length === 0) return named?.ms ? named : undefined;
  const exact = gaps.filter((gap) => gap === step).length;
  const unit = named?.ms ?? 0;
  // A few rows may be far apart by chance.
  if (unit > 0 && step % unit === 0) return fixed(exact >= 2 ? step : unit);
  const round = zone.wall(times[0] as number) % Math.min(step, hour) === 0 && step >= second;
  const regular = exact >= 2 && exact >= gaps.length * 0.8;
  return isDeclared(column) || (round && (regular || step % hour === 0)) ? fixed(step) : undefined;
}

function unitIn({ name }: Column): Interval | undefined {
  return wordsOf(name).flatMap((word) => units.get(word) ?? [])[0];
}

/** Times that merely come at a steady pace may be readings, each of an instant. */
export function startsSpans(column: Column, interval: Interval): boolean {
  return isDeclared(column) || unitIn(column) !== undefined || interval.ms === 0;
}

function isDeclared({ name }: Column): boolean {
  return /^(window_(start|end)|bucket)$/i.test(name);
}

function calendarInterval(walls: number[], named: Interval | undefined, size: number | undefined): Interval {
  const dates = walls.map((wall) => new Date(wall));
  const long = size === undefined ? (named ? named.months > 0 : dates.length > 1) : size > 27 * day;
  const monthly = long && dates.every((date) => date.getUTCDate() === 1);
  const counts = monthly
    ? dates.map((date) => date.getUTCFullYear() * 12 + date.getUTCMonth())
    : walls.map((wall) => Math.floor(wall / day));
  const unit = monthly ? months : days;
  const sized = size === undefined ? [] : [Math.max(1, Math.round(size / lengthOf(unit(1))))];
  const step = [...differences(counts), ...sized].reduce(commonDivisor, 0);
  if (size !== undefined) return unit(step);
  const hinted = monthly ? named?.months : named?.days;
  if (hinted && step % hinted === 0) return unit(hinted);
  return unit((monthly ? [12, 3] : [7]).find((count) => dates.length > 2 && step % count === 0) ?? 1);
}

function commonDivisor(a: number, b: number): number {
  return b === 0 ? a : commonDivisor(b, a % b);
}
