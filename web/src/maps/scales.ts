/** The amounts at the two ends of a legend. */
export type Domain = readonly [low: number, high: number];

/** The radius of a point, or half the width of a route, in pixels: for the least size and for the greatest. */
export interface Radii {
  least: number;
  most: number;
}

/** Round ends around some amounts. The domain `before` stays while it suits them, so that a live legend is calm. */
export function domainOf(least: number, most: number, before?: Domain): Domain | undefined {
  if (!(least <= most)) return undefined;
  // The amounts went through 32-bit floats, where 0.1 is a little more than 0.1.
  const [low, high] = [Number(least.toPrecision(7)), Number(most.toPrecision(7))];
  if (before && low >= before[0] && high <= before[1] && high - low >= 0.6 * (before[1] - before[0])) return before;
  if (low === high) return low === 0 ? [0, 1] : domainOf(Math.min(low, 0), Math.max(high, 0), before);
  const power = 10 ** Math.floor(Math.log10((high - low) / 8));
  const step = power * ([1, 2, 5].find((factor) => factor * power * 8 >= high - low) ?? 10);
  const tidy = (value: number): number => Number(value.toPrecision(12));
  return [tidy(Math.floor(tidy(low / step)) * step), tidy(Math.ceil(tidy(high / step)) * step)];
}

/** This share of the amounts, at each side, can count as outliers. */
const FEW = 0.02;
/** A colour scale diverges if this share of the signed amounts has the rarer sign, and stays so down to half of it. */
const BOTH_SIGNS = 0.1;

/** The ends of a colour scale, without far outliers and without a sign that few amounts have. Sorts `sample`. */
export function colorDomainOf(sample: Float32Array, [least, most]: Domain, before?: Domain): Domain | undefined {
  if (sample.length === 0) return domainOf(least, most, before);
  sample.sort();
  const trimmed = Math.floor(sample.length * FEW);
  const [lower, upper] = [sample[trimmed] as number, sample[sample.length - 1 - trimmed] as number];
  // Where nearly all are equal, the others are what there is to see.
  const reach = upper - lower || Number.POSITIVE_INFINITY;
  const low = lower - least > reach ? lower : least;
  const high = most - upper > reach ? upper : most;
  const diverged = before !== undefined && diverges(before);
  const oneSided = diverged ? undefined : before;
  if (!diverges([low, high])) return domainOf(low, high, oneSided);
  const negative = sample.findLastIndex((amount) => amount < 0) + 1;
  const positive = sample.length - 1 - sample.findLastIndex((amount) => amount <= 0);
  const needed = (negative + positive) * (diverged ? BOTH_SIGNS / 2 : BOTH_SIGNS);
  if (Math.min(negative, positive) >= needed) return domainOf(low, high, before);
  return negative < positive ? domainOf(0, high, oneSided) : domainOf(low, 0, oneSided);
}

export function diverges([low, high]: Domain): boolean {
  return low < 0 && high > 0;
}

/** Marks grow with `spacing`, the pixels between neighbours if they were spread evenly. */
export function radiiOf(
  kind: 'points' | 'cells' | 'routes',
  sized: boolean,
  spacing: number,
  magnification: number,
): Radii {
  const scaled = (share: number, least: number, most: number): number =>
    Math.round(2 * Math.max(least, Math.min(most * magnification, share * spacing))) / 2;
  if (kind === 'routes') return { least: 0.5, most: sized ? scaled(0.07, 1.5, 4) : scaled(0.02, 0.5, 1.5) };
  return { least: scaled(0.1, 1, 3), most: sized ? scaled(0.24, 2, 18) : scaled(0.16, 1, 6) };
}

/** A point's area follows its size, and so does a route's width. The shaders do the same. */
export function radiusOf(kind: 'points' | 'cells' | 'routes', share: number, { least, most }: Radii): number {
  const bounded = Math.max(0, Math.min(1, share));
  return Math.max(least, most * (kind === 'routes' ? bounded : Math.sqrt(bounded)));
}
