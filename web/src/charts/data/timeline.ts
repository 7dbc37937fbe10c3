import type { Field } from '../../../../src/dashboards/model.ts';
import type { Zone } from '../../format/zone.ts';
import type { Row } from '../../live/connection.ts';
import { timeAxis } from '../canvas/axis.ts';
import type { Dimension } from './dimension.ts';
import { differences, distinct, median, sequence } from './numbers.ts';
import type { Setting } from './setting.ts';
import { findInterval, lengthOf, Steps, startsSpans } from './steps.ts';

/** With more windows than this, a run of empty ones is drawn by its ends. */
const mostWindows = 3000;
/** A live chart reaches this far past the present, for clocks that disagree. */
const leewayMs = 60_000;

interface Windows {
  steps: Steps;
  /** The length of a window, in steps; zero for an instant. */
  reach: number;
  /** The column holds their ends. */
  ending: boolean;
}

/** A time column, with the setting's times on its own clock. */
interface Clocked {
  zone: Zone;
  times: number[];
  timeOf(row: Row): number;
  now: number;
  from?: number;
  to?: number;
  /** A missing window is known to be empty only between these. */
  known: [number, number];
}

/** Places rows in time. `wide` leaves room for a bar at each end. `events` says that the rows are no windows. */
export function timeline(field: Field, rows: Row[], setting: Setting, { wide = false, events = false }): Dimension {
  const clocked = clock(field, rows, setting);
  const windows = events || setting.cut === 'any' ? undefined : windowsOf(field, rows, clocked, setting);
  const { project } = setting.format;
  return {
    ...(windows ? windowed(clocked, windows, wide) : continuous(clocked, wide)),
    exact: (place) => new Date(place).toISOString().slice(0, field.type === 'DATE' ? 10 : undefined),
    instant: (place) => (clocked.zone === project ? place : project.instant(place)),
  };
}

function clock(field: Field, rows: Row[], { format, relation, range, now, cut }: Setting): Clocked {
  const zone = format.zone(field);
  const local = (instant: number): number => (zone === format.project ? instant : format.project.wall(instant));
  const parsed = new Map<unknown, number>();
  for (const { [field.name]: text } of rows) if (!parsed.has(text)) parsed.set(text, Date.parse(String(text)));
  const times = distinct([...parsed.values()].filter(Number.isFinite));
  // The limit may have fallen within a window.
  if (cut === 'oldest' && times.length > 1 && rows.length > times.length) times.shift();
  const bounds = range?.column === field.name ? range : undefined;
  const watermark = Date.parse(relation.watermark ?? '');
  const closed = watermark < now ? watermark : now;
  return {
    zone,
    times,
    timeOf: (row) => parsed.get(row[field.name]) as number,
    now: local(now),
    from: bounds?.from === undefined || cut === 'oldest' ? undefined : local(bounds.from),
    to: bounds && (bounds.from !== undefined || !bounds.live) ? local(bounds.to) : undefined,
    known: [relation.retentionMs ? local(closed - relation.retentionMs) : -Infinity, local(closed)],
  };
}

function windowsOf(field: Field, rows: Row[], { times, zone }: Clocked, { relation }: Setting): Windows | undefined {
  const [origin] = times;
  const { window, shape, appendOnly } = relation;
  if (origin === undefined || shape === 'sessions') return undefined;
  if (window && [window.start, window.end].includes(field.name)) {
    const steps = new Steps(window.slide, origin, zone);
    return { steps, reach: lengthOf(window.size) / steps.length, ending: field.name === window.end };
  }
  const declared = /^window_(start|end)$/.test(field.name);
  if (appendOnly && !declared) return undefined;
  const sizeOf = (row?: Row): number => Date.parse(String(row?.window_end)) - Date.parse(String(row?.window_start));
  const size = declared && sizeOf(rows[0]) > 0 ? sizeOf(rows[0]) : undefined;
  const interval = findInterval(times, field, zone, size);
  if (!interval) return undefined;
  const steps = new Steps(interval, origin, zone);
  const reach = startsSpans(field, interval) ? Math.round((size ?? steps.length) / steps.length) : 0;
  return { steps, reach, ending: field.name === 'window_end' };
}

type Placing = Omit<Dimension, 'exact'>;

function windowed(clocked: Clocked, { steps, reach, ending }: Windows, wide: boolean): Placing {
  const { zone, timeOf, now, from, to, known } = clocked;
  const [back, on] = ending ? [reach, 0] : [0, reach];
  // Days and months differ in length, so they are counted in whole steps.
  const shifted = (place: number, by: number): number =>
    Number.isInteger(by) ? steps.at(steps.nearest(place) + by) : place + by * steps.length;
  const lastEndedBy = (time: number): number => steps.floor(time) - Math.ceil(on);

  const horizon = to === undefined ? Infinity : to + (to < now ? 0 : leewayMs);
  let times = clocked.times.filter((time) => time - back * steps.length < horizon);
  if (reach > 1 && times.length > 0) {
    // Sliding windows that end after the present slide hold only its tail, and would make each series fall away.
    const end = Math.max(shifted(times.at(-1) as number, 1 - back), steps.at(steps.floor(now) + 1));
    const reached = steps.nearest(Math.min(end, horizon + steps.length)) - Math.floor(on);
    const whole = times.filter((time) => steps.nearest(time) <= reached);
    times = whole.length > 0 ? whole : times.slice(0, 1);
  }
  const [oldest = from ?? 0, newest = -Infinity] = [times[0], times.at(-1)];
  // A window that began before the range is not known to be empty: a query's rows are limited by their start.
  const first = Math.min(
    steps.nearest(oldest),
    from === undefined ? Infinity : steps.floor(ending ? from : from - 1) + 1,
  );
  const last = Math.max(first, steps.nearest(newest), to === undefined ? first : steps.floor(to - 1));
  const earliest = Number.isFinite(known[0]) ? lastEndedBy(known[0]) + 1 : first;
  const latest = lastEndedBy(known[1]);
  // A lone bar would be a wall of colour.
  const margin = steps.length * (wide ? Math.max(0.5, (4 - last + first) / 2) : first === last ? 1 : 0);
  const open = reach <= 1 && times.length > 0 && shifted(newest, -back) <= now && now < shifted(newest, on);

  return {
    axis: timeAxis(steps.at(first) - margin, steps.at(last) + margin, zone, steps.length),
    width: steps.length,
    open: open ? newest : undefined,
    place: (row) => within(timeOf(row), oldest, newest),
    name: (place) => zone.period(shifted(place, -back), shifted(place, on)),
    between(after, before) {
      const low = after === undefined ? Math.max(first, earliest) : steps.nearest(after) + 1;
      const high = before === undefined ? Math.min(last, latest) : steps.nearest(before) - 1;
      const indices = last - first > mostWindows && high > low ? [low, high] : sequence(low, high);
      return indices.map((index) => steps.at(index));
    },
  };
}

function within(time: number, oldest: number, newest: number): number | undefined {
  return time >= oldest && time <= newest ? time : undefined;
}

function continuous({ zone, timeOf, now, from, to, ...clocked }: Clocked, wide: boolean): Placing {
  const times = clocked.times.filter((time) => to === undefined || time <= to + leewayMs);
  const [oldest = from ?? now, newest = -Infinity] = [times[0], times.at(-1)];
  const [min, max] = [from ?? oldest, Math.max(oldest, newest, to ?? -Infinity)];
  const width = Math.min(median(differences(times)) ?? Infinity, (max - min || 10_000) / 20);
  const margin = min === max ? 5000 : wide ? width / 2 : 0;
  return {
    axis: timeAxis(min - margin, max + margin, zone),
    width,
    place: (row) => within(timeOf(row), oldest, newest),
    name: (place) => zone.period(place),
  };
}
