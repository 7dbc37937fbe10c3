import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { ReadOptions } from '../../../src/api.ts';
import type { LogPanel, TablePanel } from '../../../src/dashboards/model.ts';
import { formatNumber } from '../format/numbers.ts';
import { useRows } from '../live/hooks.ts';
import { Caption } from './caption.tsx';
import { clicked, isChosen, type Kind, type ViewProps } from './kind.ts';
import { Table } from './table.tsx';

const mostRows = 100_000;

export const tableKind: Kind<TablePanel> = { ask: askForRows, View: TableView };

export function askForRows({ columns, order, limit }: TablePanel | LogPanel): ReadOptions {
  return { columns: columns.map(({ name }) => name), order, limit };
}

function TableView({ panel, feed, values, setControls, refine }: ViewProps<TablePanel>): ReactNode {
  const rows = useRows(feed);
  const scroller = useRef<HTMLDivElement>(null);
  const [chosen, setSort] = useState<string>();
  const [more, setMore] = useState<number>();
  // An edit may have taken the column away.
  const sort = panel.columns.some(({ name }) => name === chosen?.replace(/^-/, '')) ? chosen : undefined;
  const limit = more ?? panel.limit;
  // The server sorts, since the page has only the first rows.
  useEffect(() => refine({ order: sort ? [sort] : panel.order, limit }), [refine, sort, panel.order, limit]);
  const onSort = (next: string | undefined): void => {
    setSort(next);
    scroller.current?.scrollTo({ top: 0 });
  };
  const picks = Object.keys(panel.click).length > 0;
  return (
    <>
      {rows.length === limit && limit < mostRows && (
        <Caption>
          <button type="button" className="button quiet small" onClick={() => setMore(Math.min(limit * 10, mostRows))}>
            First {formatNumber(limit)} · Show more
          </button>
        </Caption>
      )}
      <Table
        {...{ rows, sort, onSort, scroller }}
        label={panel.title}
        fields={panel.columns}
        idOf={(row) => feed.idOf(row)}
        onPick={picks ? (row) => setControls(clicked(panel, row, values)) : undefined}
        isPicked={(row) => isChosen(panel, row, values)}
      />
    </>
  );
}
