import { memo, type ReactNode, useRef } from 'react';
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

const widestColumn = 40;
const padding = 3;

export function Table({ panel }: { panel: TablePanel }): ReactNode {
  const { request, columns } = panel;
  const feed = useFeed(usePage().connection, request);
  const { rows, key } = useStore(feed, (state) => state);
  const which = request.order[0]?.startsWith('-') ? 'Newest' : 'First';
  const caption = rows.length >= request.limit && `${which} ${request.limit}`;
  const widths = useWidths(columns, rows);
  return (
    <Frame panel={panel} feed={feed} caption={caption} weight={columns.length}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div className="scroller" tabIndex={0}>
        <table className="records">
          <thead>
            <tr>
              {columns.map((column, index) => (
                <th key={column.name} scope="col" className={cellClass(column)} style={{ width: `${widths[index]}ch` }}>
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

/** In characters. A column only ever widens, so the table holds still while rows come and go. */
function useWidths(columns: Column[], rows: Row[]): number[] {
  const { format } = usePage();
  const widths = useRef<number[]>([]);
  const measured = useRef(new WeakSet<Row>());
  const fresh = rows.filter((row) => !measured.current.has(row));
  for (const row of fresh) measured.current.add(row);
  widths.current = columns.map((column, index) => {
    const texts = [columnHeading(column.name), ...fresh.map((row) => format.value(row[column.name], column))];
    const longest = Math.max(...texts.map(({ length }) => length));
    // `ch` is the width of a digit, and long text is narrower than that on average.
    const width = Math.min(longest, 12 + longest / 2, widestColumn) + padding;
    return Math.max(widths.current[index] ?? 0, width);
  });
  return widths.current;
}

function cellClass(column: Column): string | undefined {
  if (isQuantity(column)) return 'quantity';
  return isTemporal(column.type) ? 'time' : undefined;
}
