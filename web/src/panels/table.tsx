import { memo, type ReactNode } from 'react';
import type { Column } from '../../../src/sql/database.ts';
import { columnHeading } from '../format/names.ts';
import { isQuantity, isTemporal } from '../layout/columns.ts';
import type { TablePanel } from '../layout/panel.ts';
import type { Row } from '../live/connection.ts';
import { useFeed, useStore } from '../live/hooks.ts';
import { rowId } from '../live/rows.ts';
import { usePage } from '../page.ts';
import { Frame } from './frame.tsx';
import { Value } from './value.tsx';

export function Table({ panel }: { panel: TablePanel }): ReactNode {
  const { request, columns } = panel;
  const feed = useFeed(usePage().connection, request);
  const { rows, key } = useStore(feed, (state) => state);
  const which = request.order[0]?.startsWith('-') ? 'Newest' : 'First';
  const caption = rows.length >= request.limit && `${which} ${request.limit}`;
  return (
    <Frame panel={panel} feed={feed} caption={caption} weight={columns.length}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div className="scroller" tabIndex={0}>
        <table className="records">
          <thead>
            <tr>
              {columns.map((column) => (
                <th key={column.name} scope="col" className={cellClass(column)}>
                  {columnHeading(column.name)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <Line key={rowId(row, key)} row={row} columns={columns} />
            ))}
          </tbody>
        </table>
      </div>
    </Frame>
  );
}

const Line = memo(({ row, columns }: { row: Row; columns: Column[] }) => (
  <tr>
    {columns.map((column) => (
      <td key={column.name} className={cellClass(column)}>
        <Value value={row[column.name]} column={column} />
      </td>
    ))}
  </tr>
));

function cellClass(column: Column): string | undefined {
  if (isQuantity(column)) return 'quantity';
  return isTemporal(column.type) ? 'time' : undefined;
}
