import type { ReactNode } from 'react';
import type { Field, NumberPanel } from '../../../src/dashboards/model.ts';
import { formatNumber, formatTick } from '../format/numbers.ts';
import { isAmount } from '../format/values.ts';
import { useRows } from '../live/hooks.ts';
import { usePage } from '../page.ts';
import { type Kind, spanOf, type ViewProps } from './kind.ts';
import { type Point, slides, type Trend, trendOf } from './trend.ts';
import { Value } from './value.tsx';

const sparklinePixels = 60;
const mostSlidingWindows = 2000;

export const numberKind: Kind<NumberPanel> = {
  ask({ values, trend, order, limit }, { relation }) {
    const y = values.map(({ name }) => name);
    if (!trend) return { columns: y, order, limit };
    const newestFirst = { columns: [trend.name, ...y], order: [`-${trend.name}`] };
    // Thinning keeps the last row, but of sliding windows it is an earlier one that is shown.
    if (limit || slides(relation)) return { ...newestFirst, limit: limit ?? mostSlidingWindows };
    return { ...newestFirst, summary: { kind: 'thinned', x: trend.name, y, pixels: sparklinePixels } };
  },
  View: NumberView,
};

function NumberView({ panel, feed, relation, period }: ViewProps<NumberPanel>): ReactNode {
  const rows = useRows(feed);
  const { to } = spanOf(period, relation);
  return (
    <dl className="numbers">
      {panel.values.map((field) => {
        const trend = panel.trend && trendOf(rows, field, panel.trend, relation, to);
        const titled = panel.values.length === 1 && field.label === panel.title;
        return (
          <div key={field.name}>
            <dt className={titled ? 'visually-hidden' : undefined}>{field.label}</dt>
            <dd className={field.type.startsWith('TIMESTAMP') ? 'figure stamp' : 'figure'}>
              <Figure value={trend ? trend.points.at(-1)?.value : rows[0]?.[field.name]} field={field} />
              {trend && panel.trend && <Change trend={trend} field={field} along={panel.trend} />}
            </dd>
            {trend && (
              <dd className="sparkline">
                <Sparkline points={trend.points} fromZero={field.additive} />
              </dd>
            )}
          </div>
        );
      })}
    </dl>
  );
}

/** Digits that are cut off would make a number look smaller, so a long one is rounded. */
function Figure({ value, field }: { value: unknown; field: Field }): ReactNode {
  const amount = Number(value);
  if (!isAmount(field) || !Number.isFinite(amount) || Math.abs(amount) < 1e10)
    return <Value value={value} field={field} />;
  return (
    <data value={String(value)} title={String(value)}>
      {formatTick(Number(amount.toPrecision(3)), field.unit)}
    </data>
  );
}

/** From the first point to the last. It has no colour, since more is not always better. */
function Change({ trend: { points, partial }, field, along }: { trend: Trend; field: Field; along: Field }): ReactNode {
  const { format } = usePage();
  const [first, last] = [points[0], points.at(-1)];
  if (partial) return <small>so far</small>;
  if (first === last || first?.value == null || last?.value == null) return null;
  const [from, by] = [Number(first.value), Number(last.value) - Number(first.value)];
  const size = Math.abs(by);
  const text =
    field.unit === 'percent'
      ? `${formatNumber(Number(size.toPrecision(2)))} pt`
      : from === 0
        ? formatNumber(size, field.unit)
        : from > 0 && by >= 9 * from
          ? `${formatNumber(Number((1 + by / from).toPrecision(3)))}×`
          : formatNumber((100 * size) / Math.abs(from), 'percent');
  const unseen = size <= Math.abs(from) * 1e-4;
  const title = `From ${format.value(first.value, field)} at ${format.zone(along).period(first.at)}`;
  return <small title={title}>{unseen ? 'no change' : `${by > 0 ? '↑' : '↓'} ${text}`}</small>;
}

function Sparkline({ points, fromZero }: { points: Point[]; fromZero: boolean }): ReactNode {
  const amounts = points.flatMap(({ value }) => (value == null ? [] : Number(value)));
  const [start = 0, end = 0] = [points[0]?.at, points.at(-1)?.at];
  if (start === end) return null;
  const low = amounts.reduce((a, b) => Math.min(a, b), fromZero ? 0 : Infinity);
  const high = amounts.reduce((a, b) => Math.max(a, b), -Infinity);
  const runs: [string, string][][] = [[]];
  for (const { at, value } of points) {
    const share = high > low ? (Number(value) - low) / (high - low) : 0.5;
    if (value == null) runs.push([]);
    else runs.at(-1)?.push([((100 * (at - start)) / (end - start)).toFixed(2), (95 - 90 * share).toFixed(1)]);
  }
  const drawn = runs.filter((run) => run.length > 0);
  return (
    <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
      <path className="under" d={drawn.map((run) => `M${run[0]?.[0]},100L${run.join(' ')}V100Z`).join('')} />
      <path d={drawn.map((run) => `M${run.join(' ')}h0`).join('')} />
    </svg>
  );
}
