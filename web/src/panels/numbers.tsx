import type { ReactNode } from 'react';
import { columnHeading } from '../format/names.ts';
import { isNumeric } from '../layout/columns.ts';
import type { NumbersPanel } from '../layout/panel.ts';
import { useFeed, useStore } from '../live/hooks.ts';
import { usePage } from '../page.ts';
import { Frame } from './frame.tsx';
import { Value } from './value.tsx';

/** More characters would wrap in the large type, and pass for two numbers. */
const longestFigure = 11;

export function Numbers({ panel }: { panel: NumbersPanel }): ReactNode {
  const { connection, format } = usePage();
  const feed = useFeed(connection, panel.request);
  const row = useStore(feed, ({ rows }) => rows[0]);
  return (
    <Frame panel={panel} feed={feed} weight={panel.columns.length}>
      <dl className="numbers">
        {panel.columns.map((column) => (
          <div key={column.name}>
            <dt>{columnHeading(column.name)}</dt>
            <dd
              className={
                isNumeric(column.type) && format.value(row?.[column.name], column).length <= longestFigure
                  ? undefined
                  : 'words'
              }
            >
              <Value value={row?.[column.name]} column={column} />
            </dd>
          </div>
        ))}
      </dl>
    </Frame>
  );
}
