import type { Field, HistogramPanel } from '../../../../src/dashboards/model.ts';
import { formatNumber, formatTick } from '../../format/numbers.ts';
import { isAmount } from '../../format/values.ts';
import type { Row } from '../../live/connection.ts';
import { valueAxis } from '../canvas/axis.ts';
import type { Figure } from '../canvas/figure.ts';
import { type Bin, binRows, withEmptyBins } from '../data/bins.ts';
import { extent, leastBy } from '../data/numbers.ts';
import { seriesColor } from '../palette.ts';
import { paintBar } from './marks.ts';
import { amountEntry, amountText, type Scene } from './scene.ts';

const rowCount: Field = { name: 'count', type: 'BIGINT', label: 'Count', additive: true };

export function histogramFigure(panel: HistogramPanel, rows: Row[], { summary }: Scene): Figure {
  const { x, weight = rowCount } = panel;
  const bins = withEmptyBins(summary?.kind === 'bins' ? (rows as Bin[]) : binRows(rows, panel));
  const total = bins.reduce((sum, { count }) => sum + count, 0);
  const width = bins[0] ? bins[0].high - bins[0].low : 1;
  const whole = x.type.includes('INT');
  // A bin of one integer stands over its label.
  const shift = whole && width === 1 ? -0.5 : 0;
  const middle = ({ low }: Bin): number => low + width / 2 + shift;
  const edge = (value: number): string => (isAmount(x) ? formatTick(value, x.unit) : String(value));
  const name = ({ low, high }: Bin): string => (shift ? edge(low) : `${edge(low)} to under ${edge(high)}`);
  const ends: [number, number] = [(bins[0]?.low ?? 0) + shift, (bins.at(-1)?.high ?? 1) + shift];
  const tallest = leastBy(bins, ({ count }) => -count);
  const color = seriesColor(0);

  return {
    x: valueAxis(ends, [x], { tight: true, title: x.label }),
    y: valueAxis(extent(bins.map(({ count }) => count)), [weight], { zero: true, title: weight.label }),
    description: `Histogram of ${x.label}.${tallest ? ` Most common: ${name(tallest)}.` : ''}`,
    legend: { keys: [], notes: [] },
    paint(pen, plane) {
      const room = width * plane.x.factor;
      const gap = room > 4 ? 1 : 0;
      pen.ink(color);
      for (const bin of bins) {
        paintBar(pen, { x: 0, y: bin.count, base: 0 }, plane.x.at(bin.low + shift) + gap, room - gap, plane.y);
      }
    },
    probe(spot, plane) {
      const bin = leastBy(bins, (other) => Math.abs(plane.x.at(middle(other)) - spot.x));
      if (!bin) return undefined;
      const share = total > 0 ? [{ name: 'Share', value: formatNumber((100 * bin.count) / total, 'percent') }] : [];
      return {
        title: name(bin),
        lines: [{ name: weight.label, value: amountText(bin.count, weight), color }, ...share],
        paint(pen) {
          pen.ink('--muted', 0.09);
          pen.rectangle(plane.x.at(bin.low + shift), plane.top, width * plane.x.factor, plane.height);
        },
      };
    },
    stops: (plane) => bins.map((bin) => ({ x: plane.x.at(middle(bin)), y: plane.y.at(bin.count) })),
    sheet: () => ({
      headings: [x.label, weight.label],
      length: bins.length,
      row(index) {
        const bin = bins[index] as Bin;
        return [{ text: name(bin), exact: String(bin.low) }, amountEntry(bin.count, weight)];
      },
    }),
  };
}
