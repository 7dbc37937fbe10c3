import { type Bounds, latOf, lonOf, WORLD } from './plane.ts';

/** At most this share of the places, at each side, can count as outliers. */
const FEW = 0.05;
/** An outlier lies farther from the others than this many times their spread. */
const REACH = 2;
/** About 2 km: nothing nearer is an outlier. */
const NEAR = WORLD / 20_000;

type Stretch = [low: number, high: number];

/** The bounds of some places on the plane, without the few that lie far from the rest. */
export function boundsOf(all: [x: number, y: number][]): Bounds | undefined {
  // (0, 0) is what devices report when they have no position, however many do so.
  const real = all.filter(([x, y]) => x !== WORLD / 2 || y !== WORLD / 2);
  const atlantic = real.length > 0 ? real : all;
  if (atlantic.length === 0) return undefined;
  const pacific = atlantic.map(([x, y]): [number, number] => [x < WORLD / 2 ? x + WORLD : x, y]);
  const places = length(core(pacific, 0)) < length(core(atlantic, 0)) / 2 ? pacific : atlantic;

  const [across, down] = [core(places, 0), core(places, 1)];
  const reach = Math.max(REACH * length(across), REACH * length(down), NEAR);
  const near = (value: number, [low, high]: Stretch): boolean => value >= low - reach && value <= high + reach;
  const kept = places.filter(([x, y]) => near(x, across) && near(y, down));
  const [west, east] = stretch(kept, 0, 0);
  const [north, south] = stretch(kept, 1, 0);
  return [lonOf(west), latOf(south), lonOf(east), latOf(north)];
}

function core(places: [number, number][], axis: 0 | 1): Stretch {
  return stretch(places, axis, places.length < 8 ? 0 : Math.ceil(places.length * FEW));
}

/** From the least to the greatest, without `trimmed` places at each side. */
function stretch(places: [number, number][], axis: 0 | 1, trimmed: number): Stretch {
  const sorted = new Float64Array(places.map((place) => place[axis])).sort();
  return [sorted[trimmed] as number, sorted[sorted.length - 1 - trimmed] as number];
}

function length([low, high]: Stretch): number {
  return high - low;
}
