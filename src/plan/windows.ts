// Windows as SQL. It works for any type of time column, so that it needs no binder.
import { mistake } from '../sql/syntax.ts';
import type { Interval } from './interval.ts';

/** A TUMBLE slides by its size. */
export type WindowSpec =
  | { kind: 'fixed'; slideMs: number; sizeMs: number }
  | { kind: 'calendar'; slide: Interval; size: Interval; utc: boolean }
  | { kind: 'session'; gapMs: number };

/** The names of the columns that a window adds. `at` is its end in epoch milliseconds, rounded up. */
export interface WindowFields {
  start: string;
  end: string;
  at: string;
}

const dayMs = 86_400_000;
const maxWindowsPerRow = 10_000;

const longest = ({ months, days, ms }: Interval): number => (months * 31 + days) * dayMs + ms;
const shortest = ({ months, days, ms }: Interval): number => (months * 28 + days) * dayMs + ms;

export function windowSpec(name: string, intervals: Interval[], timeZone: string, position?: number): WindowSpec {
  const refuse = (message: string, hint?: string): Error => mistake(`${name} ${message}`, position, hint);
  const [slide, size = slide] = intervals as [Interval, Interval?];
  for (const { months, days, ms } of intervals) {
    if (months < 0 || days < 0 || ms < 0 || months + days + ms === 0) throw refuse('needs a positive interval');
    if (!Number.isInteger(ms)) throw refuse('needs an interval of whole milliseconds');
  }
  if (name === 'SESSION') {
    if (slide.months) throw refuse('cannot have a gap of months', 'Give it in days.');
    return { kind: 'session', gapMs: longest(slide) };
  }
  const fixed = slide.ms > 0 || size.ms > 0;
  if (intervals.some(({ months, days }) => months > 0 && (fixed || days > 0))) {
    throw refuse('cannot mix months with shorter units');
  }
  const spec: WindowSpec = fixed
    ? { kind: 'fixed', slideMs: longest(slide), sizeMs: longest(size) }
    : { kind: 'calendar', slide, size, utc: timeZone === 'UTC' };
  if (windowsPerRow(spec) <= maxWindowsPerRow) return spec;
  throw refuse(`would put each row in more than ${maxWindowsPerRow} windows`, 'Make the slide longer.');
}

/** A session has neither. */
export function slideAndSize(spec: WindowSpec): { slide: Interval; size: Interval } | undefined {
  const fixed = (ms: number): Interval => ({ months: 0, days: 0, ms });
  if (spec.kind === 'fixed') return { slide: fixed(spec.slideMs), size: fixed(spec.sizeMs) };
  return spec.kind === 'calendar' ? { slide: spec.slide, size: spec.size } : undefined;
}

/** At most. */
export function windowsPerRow(spec: WindowSpec): number {
  if (spec.kind === 'session') return 1;
  if (spec.kind === 'fixed') return Math.ceil(spec.sizeMs / spec.slideMs);
  const { slide, size } = spec;
  return Math.ceil(slide.months && size.months ? size.months / slide.months : longest(size) / shortest(slide));
}

/** No window is longer than this, clock changes included. */
export function longestWindowMs(spec: WindowSpec): number {
  if (spec.kind === 'session') return Infinity;
  return spec.kind === 'fixed' ? spec.sizeMs : longest(spec.size) + dayMs;
}

/** `value` rounded down to a multiple of `step`, before 1970 too. */
export function floorTo(value: string, step: number): string {
  return `(${value} - (${value} % ${step} + ${step}) % ${step})`;
}

/** Epoch microseconds as a time of the same type as `like`. */
export function timeLike(micros: string, like: string): string {
  return byZone(like, `make_timestamptz(${micros})`, `make_timestamp(${micros})`);
}

/** The same for a type that is known, which is planned in less time. */
export function timeOfType(micros: string, type: string): string {
  if (type === 'TIMESTAMP WITH TIME ZONE') return `make_timestamptz(${micros})`;
  return type === 'TIMESTAMP' ? `make_timestamp(${micros})` : `make_timestamp(${micros})::${type}`;
}

function byZone(like: string, zoned: string, plain: string): string {
  return `CASE WHEN typeof(${like}) = 'TIMESTAMP WITH TIME ZONE' THEN cast_to_type(${zoned}, ${like}) ELSE cast_to_type(${plain}, ${like}) END`;
}

/** Each row of `input` once for each of its windows. `time` and `keys` are SQL. */
export function windowedRows(
  input: string,
  spec: WindowSpec,
  { time, keys, fields }: { time: string; keys: string[]; fields: WindowFields },
): string {
  const micros = `epoch_us(${time})`;
  const bounds = spec.kind === 'session' ? sessionBounds(input, spec.gapMs, micros, keys) : slide(input, spec, time);
  return `SELECT * EXCLUDE (__from, __to), ${timeLike('__from', time)} AS ${fields.start},
    ${timeLike('__to', time)} AS ${fields.end},
    ${spec.kind === 'session' ? floorTo('(__to + 999)', 1000) : '__to'} // 1000 AS ${fields.at} FROM (${bounds})`;
}

function slide(input: string, spec: Exclude<WindowSpec, { kind: 'session' }>, time: string): string {
  const copies = windowsPerRow(spec);
  const back = copies > 1 ? '__back' : '0';
  const rows = copies > 1 ? `* EXCLUDE (__back)` : '*';
  const from = `FROM (${input})${copies > 1 ? `, range(${copies}) AS __copies(__back)` : ''}`;
  if (spec.kind === 'fixed') {
    const step = spec.slideMs * 1000;
    const exact = spec.sizeMs % spec.slideMs === 0;
    return `SELECT ${rows}, ${floorTo(`epoch_us(${time})`, step)} - ${back} * ${step}::BIGINT AS __from,
      __from + ${spec.sizeMs * 1000} AS __to ${from} WHERE ${exact ? `isfinite(${time})` : `epoch_us(${time}) < __to`}`;
  }
  // Calendar arithmetic runs on local time. UTC skips the time zone library, which is slow.
  const local = spec.utc ? `make_timestamp(epoch_us(${time}))` : `${time}::TIMESTAMP`;
  const micros = (wall: string): string => `epoch_us(${spec.utc ? wall : `cast_to_type(${wall}, ${time})`})`;
  const length = ({ months, days }: Interval): string => (months ? `to_months(${months})` : `to_days(${days})`);
  const origin = spec.slide.days > 0 && spec.slide.days % 7 === 0 ? '1970-01-05' : '1970-01-01';
  const bucket = `time_bucket(${length(spec.slide)}, ${local}, TIMESTAMP '${origin}')`;
  const exact = JSON.stringify(spec.slide) === JSON.stringify(spec.size);
  return `SELECT * EXCLUDE (__wall), ${micros('__wall')} AS __from, ${micros(`__wall + ${length(spec.size)}`)} AS __to
    FROM (SELECT ${rows}, ${copies > 1 ? `${bucket} - ${length(spec.slide)} * __back::INTEGER` : bucket} AS __wall
      ${from} WHERE isfinite(${time}))${exact ? '' : ` WHERE epoch_us(${time}) < __to`}`;
}

/** Marks the first and last row of each session, then spreads their times. Rows that tie are peers in a RANGE. */
function sessionBounds(input: string, gapMs: number, micros: string, keys: string[]): string {
  const gap = gapMs * 1000;
  const ordered = `${keys.length > 0 ? `PARTITION BY ${keys.join(', ')} ` : ''}ORDER BY ${micros}`;
  const edge = (neighbour: string): string =>
    `CASE WHEN coalesce(abs(${neighbour}(${micros}) OVER (${ordered}) - ${micros}) >= ${gap}, true) THEN ${micros} END`;
  return `SELECT * EXCLUDE (__first, __last), max(__first) OVER (${ordered}) AS __from,
      min(__last) OVER (${ordered} RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) + ${gap} AS __to
    FROM (SELECT *, ${edge('lag')} AS __first, ${edge('lead')} AS __last FROM (${input}) WHERE ${micros} IS NOT NULL)`;
}

/** The end of the newest fixed window that is closed at a time. */
export function newestFixedEnd({ slideMs, sizeMs }: { slideMs: number; sizeMs: number }, time: number): number {
  return Math.floor((time - sizeMs) / slideMs) * slideMs + sizeMs;
}

/** A SELECT of `start_ms` and `end_ms` for the windows that hold any of these times, of the given type. */
export function windowsHolding(spec: WindowSpec, type: string, times: string): string {
  const input = `SELECT ${timeOfType('__ms * 1000', type)} AS __time FROM ${times} AS __times(__ms)`;
  const fields = { start: '__start', end: '__end', at: 'end_ms' };
  return `SELECT epoch_ms(__start) AS start_ms, end_ms FROM (${windowedRows(input, spec, { time: '__time', keys: [], fields })})`;
}

/** SQL for the end of the newest closed window. Sessions lie where their `rows` put them. */
export function newestEndBy(
  window: { spec: WindowSpec; fields: WindowFields },
  type: string,
  watermark: number,
  rows: string,
): string {
  const { spec, fields } = window;
  if (!Number.isFinite(watermark)) return 'NULL';
  if (spec.kind === 'fixed') return String(newestFixedEnd(spec, watermark));
  if (spec.kind === 'session') return `(SELECT max(${fields.at}) FROM (${rows}) WHERE ${fields.at} <= ${watermark})`;
  const times = `range(${watermark - longest(spec.slide) - 2 * dayMs}, ${watermark}, ${dayMs / 2})`;
  return `(SELECT max(end_ms) FROM (${windowsHolding(spec, type, times)}) WHERE end_ms <= ${watermark})`;
}
