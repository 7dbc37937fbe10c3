// What a name says about the thing that it names.
import type { Unit } from './model.ts';

const endings = new Map<string, Unit>([
  ['bytes', 'bytes'],
  ['pct', 'percent'],
  ['percent', 'percent'],
  ['seconds', 'seconds'],
  ['secs', 'seconds'],
  ['ms', 'milliseconds'],
  ['millis', 'milliseconds'],
  ['meters', 'meters'],
  ['metres', 'meters'],
  ['km', { suffix: 'km' }],
  ['kmh', { suffix: 'km/h' }],
  ['mph', { suffix: 'mph' }],
  ['kg', { suffix: 'kg' }],
  ['kwh', { suffix: 'kWh' }],
  ['celsius', { suffix: '°C' }],
  ['minutes', { suffix: 'min' }],
  ['hours', { suffix: 'h' }],
  ...['usd', 'eur', 'gbp', 'jpy', 'chf'].map((code): [string, Unit] => [code, { currency: code.toUpperCase() }]),
]);

/** `p99Latency` and `p99_latency` both give `p99` and `latency`. */
export function wordsOf(name: string): string[] {
  const spaced = name.replace(/([a-z0-9])([A-Z])/g, '$1_$2').toLowerCase();
  return spaced.match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** The unit that a column's name ends in, as in `sent_bytes`. */
export function unitOf(name: string): Unit | undefined {
  const [before, last] = ['', ...name.toLowerCase().split('_')].slice(-2) as [string, string];
  // The unit of `hits_per_24_hours` or `price_per_kg` is that of a period or a divisor.
  if (/^(\d+|per|last)$/.test(before)) return undefined;
  if (last === 'm' && /^(distance|radius|altitude|elevation|height|length|depth)$/.test(before)) return 'meters';
  return endings.get(last);
}

/** `hits_per_hour` becomes `Hits per hour`. */
export function heading(name: string): string {
  if (name === 'ts') return 'Time';
  const text = name.replaceAll('_', ' ').trim() || name;
  return text
    .replace(/^./u, (first) => first.toUpperCase())
    .replace(/\b(id|ip|url|uuid|cpu|http|sql)\b/gi, (word) => word.toUpperCase());
}

/** Leaves out a unit, which the values show. */
export function columnHeading(name: string): string {
  // DuckDB names a column without an alias after its SQL.
  if (name === 'count_star()') return 'Count';
  const [, aggregate, argument] = /^(sum|avg|min|max|median|count)\((\w+)\)$/.exec(name) ?? [];
  if (aggregate) return heading(`${aggregate} of ${argument}`);
  const cut = name.lastIndexOf('_');
  return heading(cut > 0 && unitOf(name) && !/^(avg|min|max)_[^_]+$/.test(name) ? name.slice(0, cut) : name);
}
