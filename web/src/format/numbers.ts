import type { Unit } from '../../../src/dashboards/model.ts';

const whole = new Intl.NumberFormat(undefined, { maximumFractionDigits: 0 });
const tenths = new Intl.NumberFormat(undefined, { minimumFractionDigits: 1, maximumFractionDigits: 1 });
const hundredths = new Intl.NumberFormat(undefined, { maximumFractionDigits: 2 });
const cents = new Intl.NumberFormat(undefined, { minimumFractionDigits: 2, maximumFractionDigits: 2 });
const exact = new Intl.NumberFormat(undefined, { maximumSignificantDigits: 12 });
const threeDigits = new Intl.NumberFormat(undefined, { maximumSignificantDigits: 3 });
const compact = new Intl.NumberFormat(undefined, { notation: 'compact', maximumSignificantDigits: 3 });
const scientific = new Intl.NumberFormat(undefined, { notation: 'scientific', maximumSignificantDigits: 3 });

export function formatNumber(value: number, unit?: Unit): string {
  const size = Math.abs(value);
  if (typeof unit === 'object') {
    if ('suffix' in unit) return `${formatNumber(value)} ${unit.suffix}`;
    return inCurrency(unit.currency, (size < 10_000 ? cents : whole).format(size), value < 0);
  }
  switch (unit) {
    case 'percent':
      return `${(size < 0.1 ? threeDigits : tenths).format(value)}%`;
    case 'bytes':
      return formatBytes(value);
    case 'seconds':
      return formatDuration(value * 1000);
    case 'milliseconds':
      return formatDuration(value);
    case 'meters':
      if (size < 999.5) return `${threeDigits.format(value)} m`;
      return `${(size < 1e6 ? threeDigits : whole).format(value / 1000)} km`;
    default:
      return (size < 1 ? threeDigits : size < 10_000 ? hundredths : whole).format(value);
  }
}

/** Short enough for an axis. */
export function formatTick(value: number, unit?: Unit): string {
  // An axis from 100,000 to 100,400 needs every digit.
  const round = Number(value.toPrecision(3)) === value;
  const plain = (amount: number): string =>
    (!round || Math.abs(amount) < 1000 ? exact : Math.abs(amount) < 1e15 ? compact : scientific).format(amount);
  if (unit === undefined) return plain(value);
  if (unit === 'percent') return `${plain(value)}%`;
  if (typeof unit === 'string') return formatNumber(value, unit);
  if ('suffix' in unit) return `${plain(value)} ${unit.suffix}`;
  return inCurrency(unit.currency, plain(Math.abs(value)), value < 0);
}

/** Puts the currency's sign where the reader's locale has it. */
function inCurrency(currency: string, digits: string, negative: boolean): string {
  const options = { style: 'currency', currency, currencyDisplay: 'narrowSymbol', maximumFractionDigits: 0 } as const;
  return (negative ? -1 : 1).toLocaleString(undefined, options).replace(whole.format(1), digits);
}

export function formatDuration(ms: number): string {
  if (ms < 0) return `-${formatDuration(-ms)}`;
  if (ms < 1000) return ms === 0 ? '0 s' : `${threeDigits.format(ms)} ms`;
  if (ms < 60_000) return `${threeDigits.format(ms / 1000)} s`;
  const pair = (count: number, per: number, large: string, small: string): string =>
    `${whole.format(Math.floor(count / per))} ${large}${count % per ? ` ${count % per} ${small}` : ''}`;
  if (ms < 3_600_000) return pair(Math.round(ms / 1000), 60, 'min', 's');
  if (ms < 86_400_000) return pair(Math.round(ms / 60_000), 60, 'h', 'min');
  return pair(Math.round(ms / 3_600_000), 24, 'd', 'h');
}

function formatBytes(bytes: number): string {
  const units = ['B', 'kB', 'MB', 'GB', 'TB', 'PB'];
  const rounded = Math.abs(Number(bytes.toPrecision(3)));
  const power = Math.min(Math.floor(Math.log10(Math.max(rounded, 1)) / 3), units.length - 1);
  return `${threeDigits.format(bytes / 1000 ** power)} ${units[power]}`;
}
