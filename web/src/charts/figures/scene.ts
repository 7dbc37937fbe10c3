import type { Field, Panel } from '../../../../src/dashboards/model.ts';
import { formatNumber } from '../../format/numbers.ts';
import { isAmount } from '../../format/values.ts';
import type { Row } from '../../live/connection.ts';
import type { Entry, Figure, Key } from '../canvas/figure.ts';
import type { Dimension } from '../data/dimension.ts';
import type { Setting } from '../data/setting.ts';
import { type Palette, restColor, seriesColor } from '../palette.ts';

/** All that a figure is made from, besides its panel and its rows. */
export interface Scene extends Setting {
  palette: Palette;
  /** The names in the last legend, and the series that the reader has picked in it. */
  shown: string[];
  picked: ReadonlySet<string>;
  /** Present while the controls hold what a click on one of the rows sets. */
  isChosen?(row: Row): boolean;
}

export type Compose<P extends Panel> = (panel: P, rows: Row[], scene: Scene) => Figure;

/** How much shows of a mark that is not the chosen or the stressed one. */
export const faint = 0.25;

/** Gives each group its colour: that of its category in all panels, or else the next in turn. */
export function colored<Group extends { name: string; rest: boolean }>(
  groups: Group[],
  by: Field | undefined,
  { palette }: Scene,
): (Group & Key)[] {
  const names = groups.filter(({ rest }) => !rest).map(({ name }) => name);
  const colors = by ? palette.assign(by.name, names) : names.map((_, index) => seriesColor(index));
  return groups.map((group, index) => ({ ...group, color: colors[index] ?? restColor }));
}

/** An axis does not repeat what the panel's title says, nor say what goes without saying. */
export function axisTitle({ title }: Panel, label: string): string | undefined {
  const words = (text: string): string => ` ${text.toLowerCase()} `.replaceAll(/s?[\s_,:]+/g, ' ');
  return label === 'Value' || words(title).includes(words(label)) ? undefined : label;
}

export function amountText(value: number | null | undefined, field: Field): string {
  if (value == null) return '–';
  return field.additive || isAmount(field) ? formatNumber(value, field.unit) : String(value);
}

export function amountEntry(value: number | null | undefined, field: Field): Entry {
  return { text: amountText(value, field), exact: String(value ?? null) };
}

export function placeEntry(place: number, { name, exact }: Dimension): Entry {
  return { text: name(place), exact: exact(place) };
}
