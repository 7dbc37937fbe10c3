import type { MapPanel } from '../../../src/dashboards/model.ts';
import { mostColors, restColor, seriesColor } from '../charts/palette.ts';
import type { Page } from '../page.ts';
import type { MarkSet } from './marks.ts';
import { type Domain, diverges } from './scales.ts';

/** What the colour of a mark says, for the shaders and for the legend. */
export interface Tint {
  /** CSS variables: one for each category, or the stops of the scale. That at `mostColors` is for the rest, and NULL. */
  variables: string[];
  /** An amount's share of the domain, raised to `power`, is its place along the stops. */
  scale?: {
    domain: Domain;
    power: number;
    /** Some amounts lie past this end, and have its colour. */
    open: [low: boolean, high: boolean];
  };
}

// The theme's first two stops would be lost against the land.
const rising = ['--scale-2', '--scale-3', '--scale-4', '--scale-5', '--scale-6'];
const signed = ['--bad', '--series-6', '--series-rest', '--series-7', '--accent'];

export function tintOf({ color }: MapPanel, marks: MarkSet, { palette, format }: Page): Tint {
  const filled = (variables: string[]): string[] =>
    Array.from({ length: mostColors + 1 }, (_, index) => variables[index] ?? restColor);
  if (color && marks.categories) {
    const named = marks.categories.list(marks.count).filter(({ value }) => value !== undefined);
    const names = named.map(({ value }) => format.label({ [color.name]: value }, [color]));
    const variables: string[] = [];
    for (const [index, variable] of palette.assign(color.name, names).entries())
      variables[named[index]?.color as number] = variable;
    return { variables: filled(variables) };
  }
  if (!marks.amounts) return { variables: filled([seriesColor(0)]) };
  const [low, high] = marks.amounts;
  const most = Math.max(-low, high);
  const scale = (domain: Domain, power: number): Tint['scale'] => {
    const [least, greatest] = marks.colorExtremes.get();
    return { domain, power, open: [least < Math.fround(domain[0]), greatest > Math.fround(domain[1])] };
  };
  if (diverges(marks.amounts)) return { variables: filled(signed), scale: scale([-most, most], 1) };
  // A few great counts would leave all the others one colour.
  const power = color?.additive && low === 0 && high >= 200 ? 0.5 : 1;
  return { variables: filled(rising), scale: scale(marks.amounts, power) };
}
