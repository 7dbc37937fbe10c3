import type { CSSProperties, ReactNode } from 'react';
import { groupWindows } from '../charts/windows.ts';
import { columnHeading } from '../format/names.ts';
import type { BarsPanel } from '../layout/panel.ts';
import { useFeed, useStore } from '../live/hooks.ts';
import { rowId } from '../live/rows.ts';
import { usePage } from '../page.ts';
import { Frame } from './frame.tsx';
import { Value } from './value.tsx';

const mostBars = 10;

export function Bars({ panel }: { panel: BarsPanel }): ReactNode {
  const { connection, format } = usePage();
  const { request, period, labels, measures } = panel;
  const feed = useFeed(connection, request);
  const { rows: all, key } = useStore(feed, (state) => state);
  const newest = period && groupWindows(all, period, all.length >= request.limit).list.at(-1);
  const ranked = newest?.rows ?? all;
  const rows = ranked.slice(0, mostBars);
  const sizes = rows.map((row) => Math.abs(Number(row[measures[0].name])));
  const longest = Math.max(...sizes) || 1;
  const top = ranked.length >= mostBars && `Top ${mostBars}`;
  const caption = newest ? format.zone(period.start).period(newest.start, newest.end) : top;
  return (
    <Frame panel={panel} feed={feed} caption={caption}>
      <table className="bars">
        <thead>
          <tr>
            <th scope="col">{labels.map(({ name }) => columnHeading(name)).join(' · ')}</th>
            {measures.map(({ name }) => (
              <th key={name} scope="col" className="quantity">
                {columnHeading(name)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={rowId(row, key)}>
              <th scope="row" title={format.label(row, labels)}>
                <span
                  className={Number(row[measures[0].name]) < 0 ? 'bar negative' : 'bar'}
                  style={{ '--share': (sizes[index] ?? 0) / longest } as CSSProperties}
                />
                <span className="bar-label">{format.label(row, labels)}</span>
              </th>
              {measures.map((column) => (
                <td key={column.name} className="quantity">
                  <Value value={row[column.name]} column={column} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Frame>
  );
}
