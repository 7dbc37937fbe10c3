import type { HistogramPanel } from '../../../../src/dashboards/model.ts';
import type { Row } from '../../live/connection.ts';
import { extent, numberOf, roundStep, tidy } from './numbers.ts';

export type Bin = Record<'low' | 'high' | 'count', number>;

/** What the server's summary `bins` gives, for a result that is already here. */
export function binRows(rows: Row[], { x, weight, bins }: Pick<HistogramPanel, 'x' | 'weight' | 'bins'>): Bin[] {
  const values = rows.map((row) => numberOf(row[x.name]));
  const [low, high] = extent(values);
  let width = Math.max(roundStep((high - low || Math.abs(high) || bins) / bins), x.type.includes('INT') ? 1 : 0);
  // 0.3 / 0.1 is just under 3.
  const binOf = (value: number): number => Math.floor(value / width + 1e-9);
  // One bin cannot hold both sides of zero, however wide it is.
  while (binOf(high) - binOf(low) >= Math.max(bins, 2)) width = roundStep(width * 1.5);
  const counts = new Map<number, number>();
  for (const [index, value] of values.entries()) {
    if (value === null) continue;
    const share = weight ? (numberOf(rows[index]?.[weight.name]) ?? 0) : 1;
    counts.set(binOf(value), (counts.get(binOf(value)) ?? 0) + share);
  }
  return [...counts].map(([bin, count]) => ({ low: tidy(bin * width), high: tidy((bin + 1) * width), count }));
}

/** In order, with the empty ones between them. */
export function withEmptyBins(bins: Bin[]): Bin[] {
  const [first] = bins;
  if (!first) return [];
  const width = Number((first.high - first.low).toPrecision(1));
  // Numbers of over 14 digits have edges that cannot be told apart.
  if (!(width > Math.abs(first.low) * 1e-13)) return bins;
  const taken = new Map(bins.map((bin) => [Math.round(bin.low / width), bin]));
  const [least, greatest] = extent(taken.keys());
  return Array.from({ length: greatest - least + 1 }, (_, index) => {
    const at = least + index;
    return taken.get(at) ?? { low: tidy(at * width), high: tidy((at + 1) * width), count: 0 };
  });
}
