// What an axis covers and where its labels go, for any room that it may get.
import type { Field, Unit } from '../../../../src/dashboards/model.ts';
import { formatTick } from '../../format/numbers.ts';
import { isAmount } from '../../format/values.ts';
import type { Tick, Zone } from '../../format/zone.ts';
import { roundStep, sequence, tidy } from '../data/numbers.ts';

export interface Ruler {
  min: number;
  max: number;
  ticks: Tick[];
}

export interface Axis {
  /** Each of the `names` needs its label. Of `ordinals`, such as hours, some are enough. */
  kind: 'values' | 'times' | 'names' | 'ordinals';
  title?: string;
  /** With about `count` ticks at most, unless they are categories. */
  ruler(count: number): Ruler;
}

const tiny = 1e-30;
const clockSteps = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200, 86_400];

interface ValueOptions {
  /** It reaches zero, as it must under bars and areas. */
  zero?: boolean;
  /** It ends at the values, not at round numbers. */
  tight?: boolean;
  /** It has room for a dot at its greatest value. */
  padded?: boolean;
  title?: string;
}

/** For the values of some fields. It has their unit if they agree on one. */
export function valueAxis(
  values: [number, number],
  fields: Field[],
  { zero, tight, padded, title }: ValueOptions,
): Axis {
  const unit = new Set(fields.map((field) => JSON.stringify(field.unit))).size === 1 ? fields[0]?.unit : undefined;
  const whole = fields.every(({ type }) => type.includes('INT'));
  let [low, high] = values;
  // An axis that comes near zero may as well start there.
  if (zero || (!tight && low > 0 && (low < high / 2 || low === high)))
    [low, high] = [Math.min(low, 0), Math.max(high, 0)];
  // Values that differ only by rounding are one value.
  if (high - low <= Math.abs(high) * 1e-12 + tiny) {
    const margin = Math.abs(high) / 10;
    [low, high] = margin > tiny ? [low - margin, high + margin] : [0, 1];
  }
  const ruler = (count: number): Ruler => {
    const step = Math.max(stepFor((high - low) / Math.max(count, 2), unit), whole ? 1 : 0);
    const [down, up] = tight ? [Math.ceil, Math.floor] : [Math.floor, Math.ceil];
    const places = sequence(down(tidy(low / step)), up(tidy(high / step))).map((index) => tidy(index * step));
    const labels = fields.some(isAmount) ? tickLabels(places, unit) : places.map(String);
    const ticks = places.map((at, index) => ({ at, label: labels[index] as string }));
    if (tight) return { min: low, max: high, ticks };
    const [min = low, max = high] = [places[0], places.at(-1)];
    return { min, max: padded ? Math.max(max, high + (max - min) * 0.04) : max, ticks };
  };
  return { kind: 'values', title, ruler };
}

function stepFor(least: number, unit: Unit | undefined): number {
  const perSecond = unit === 'seconds' ? 1 : unit === 'milliseconds' ? 1000 : Number.NaN;
  const seconds = least / perSecond;
  if (!(seconds > 1)) return roundStep(least);
  return (clockSteps.find((step) => step >= seconds) ?? roundStep(seconds / 86_400) * 86_400) * perSecond;
}

function tickLabels(places: number[], unit: Unit | undefined): string[] {
  const labels = places.map((at) => formatTick(at, unit));
  if (new Set(labels).size === labels.length) return labels;
  // Sizes and durations are rounded too much to tell close values apart.
  const suffix = { bytes: 'B', seconds: 's', milliseconds: 'ms', meters: 'm' }[String(unit)];
  return places.map((at) => (suffix ? formatTick(at, { suffix }) : String(at)));
}

/** No two ticks are closer than `finest`. */
export function timeAxis(min: number, max: number, zone: Zone, finest = 0): Axis {
  const ruler = (count: number): Ruler => {
    const ticks = zone.ticks(min, max, count, finest);
    const middle = Math.round((min + max) / 2);
    return { min, max, ticks: ticks.length > 0 ? ticks : [{ at: middle, label: zone.period(middle) }] };
  };
  return { kind: 'times', ruler };
}

export function categoryAxis(names: string[], ordinal: boolean, title?: string): Axis {
  const ticks = names.map((label, at) => ({ at, label }));
  return { kind: ordinal ? 'ordinals' : 'names', title, ruler: () => ({ min: -0.5, max: names.length - 0.5, ticks }) };
}
