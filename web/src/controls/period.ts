// A time range as the URL has it: `15m`, `all`, or two instants with a slash between them.
import type { Period } from '../../../src/api.ts';

const units = [
  ['d', 'day', 86_400_000],
  ['h', 'hour', 3_600_000],
  ['m', 'minute', 60_000],
  ['s', 'second', 1000],
] as const;

/** Undefined for all time. Text that is no range gives the default. */
export function parsePeriod(text: string, defaultMs: number | undefined): Period | undefined {
  if (text === 'all') return undefined;
  const [, count, letter] = /^([1-9]\d{0,6})([dhms])$/.exec(text) ?? [];
  const unit = units.find(([short]) => short === letter);
  if (unit) return { lastMs: Number(count) * unit[2] };
  const [from = NaN, to = NaN] = text.split('/').map((end) => (/^\d{4}-.+T/.test(end) ? Date.parse(end) : NaN));
  if (from < to) return { since: new Date(from).toISOString(), until: new Date(to).toISOString() };
  return defaultMs === undefined ? undefined : { lastMs: defaultMs };
}

/** Widens a range to whole seconds. */
export function pastText(from: number, to: number): string {
  const start = Math.floor(from / 1000);
  const ends = [start, Math.max(Math.ceil(to / 1000), start + 1)];
  return ends.map((seconds) => new Date(seconds * 1000).toISOString().replace('.000', '')).join('/');
}

/** A live range's text for the URL, and its name. */
export function liveRange(ms: number): { text: string; label: string } {
  ms = Math.ceil(ms / 1000) * 1000;
  // "Last day" could mean yesterday.
  const [short, long, size] = ms === units[0][2] ? units[1] : (units.find(([, , size]) => ms % size === 0) ?? units[3]);
  const count = Math.ceil(ms / size);
  return { text: `${count}${short}`, label: count === 1 ? `Last ${long}` : `Last ${count} ${long}s` };
}
