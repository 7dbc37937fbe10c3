import type { ReactNode } from 'react';
import type { Panel } from '../layout/panel.ts';
import { Bars } from './bars.tsx';
import { Numbers } from './numbers.tsx';
import { TimeSeries } from './series.tsx';
import { Table } from './table.tsx';

/** From the glance to the detail. */
const shelves: Panel['type'][] = ['numbers', 'series', 'bars', 'table'];

export function Board({ panels }: { panels: Panel[] }): ReactNode {
  if (panels.length === 0) {
    return <p className="notice">Nothing to show yet. Add a stream and a view to a .sql file in the project folder.</p>;
  }
  return shelves.map((type) => (
    <div key={type} className={`shelf shelf-${type}`}>
      {panels
        .filter((panel) => panel.type === type)
        .map((panel) => (
          <AnyPanel key={panel.request.name} panel={panel} />
        ))}
    </div>
  ));
}

function AnyPanel({ panel }: { panel: Panel }): ReactNode {
  switch (panel.type) {
    case 'numbers':
      return <Numbers panel={panel} />;
    case 'series':
      return <TimeSeries panel={panel} />;
    case 'bars':
      return <Bars panel={panel} />;
    case 'table':
      return <Table panel={panel} />;
  }
}
