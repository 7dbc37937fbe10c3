import './ranking.css';
import type { CSSProperties, ReactNode } from 'react';
import { sortRows } from '../../../src/client/rows.ts';
import type { Field, RankingPanel } from '../../../src/dashboards/model.ts';
import { isTemporal } from '../../../src/sql/types.ts';
import type { Formatter } from '../format/values.ts';
import type { Row } from '../live/connection.ts';
import { useRows } from '../live/hooks.ts';
import { usePage } from '../page.ts';
import { Caption } from '../panels/caption.tsx';
import { clicked, isChosen, type ViewProps } from '../panels/kind.ts';
import { Value } from '../panels/value.tsx';
import { extent, numberOf } from './data/numbers.ts';

/** Lying bars behind their labels. It is a table, so it needs no other form for those who cannot see it. */
export function Ranking({ panel, feed, values: controls, setControls }: ViewProps<RankingPanel>): ReactNode {
  const { format } = usePage();
  const { labels, values, newest } = panel;
  const all = useRows(feed);
  // A fixed result has not been through the server's order and limit.
  const ranked = feed.request ? all : sortRows(all, feed.columns, panel.order);
  const [first] = ranked;
  if (!first) return null;
  const rows = ranked.filter((row) => !newest || row[newest.name] === first[newest.name]).slice(0, panel.limit);
  const lengthOf = (row: Row): number => numberOf(row[(values[0] as Field).name]) ?? 0;
  const [low, high] = extent([0, ...rows.map(lengthOf)]);
  const share = (length: number): string => `${(100 * length) / (high - low || 1)}%`;
  const names = rows.map((row) => labels.map((field) => labelOf(row, field, format)).join(' · '));
  // A row's own key may change with its values or its window, and the focus would go with it.
  const unique = new Set(names).size === names.length;
  const clickable = Object.keys(panel.click).length > 0;

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div className="scroller ranking" tabIndex={0}>
      {newest && (
        <Caption>
          <span className="ranking-window">{windowName(first, newest, format)}</span>
        </Caption>
      )}
      <table aria-label={panel.title} style={{ '--rows': rows.length } as CSSProperties}>
        <thead>
          <tr>
            <th scope="col">{labels.map(({ label }) => label).join(' · ')}</th>
            {values.map(({ name, label }) => (
              <th key={name} scope="col" className="quantity">
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, rank) => {
            const name = names[rank];
            const chosen = isChosen(panel, row, controls);
            const bar = { left: share(Math.min(lengthOf(row), 0) - low), width: share(Math.abs(lengthOf(row))) };
            return (
              <tr key={unique ? name : feed.idOf(row)} data-chosen={chosen || undefined}>
                <th scope="row" title={name}>
                  <i style={bar} data-negative={lengthOf(row) < 0 || undefined} />
                  {clickable ? (
                    <button
                      type="button"
                      aria-pressed={chosen}
                      onClick={() => setControls(clicked(panel, row, controls))}
                    >
                      {name}
                    </button>
                  ) : (
                    <span>{name}</span>
                  )}
                </th>
                {values.map((field) => (
                  <td key={field.name} className="quantity">
                    <Value value={row[field.name]} field={field} />
                  </td>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}

function labelOf(row: Row, field: Field, format: Formatter): string {
  return isTemporal(field.type) ? format.value(row[field.name], field) : format.label(row, [field]);
}

function windowName(row: Row, newest: Field, format: Formatter): string {
  const ends = /^window_(start|end)$/.test(newest.name) ? [row.window_start, row.window_end] : [];
  const [start = Number.NaN, end = Number.NaN] = ends.map((time) => Date.parse(String(time)));
  return start < end ? format.zone(newest).period(start, end) : format.value(row[newest.name], newest);
}
