import type { CSSProperties, ReactNode } from 'react';
import { useRows } from '../live/hooks.ts';
import { clicked, isChosen, type Kind, type ViewProps } from '../panels/kind.ts';
import { Value } from '../panels/value.tsx';
import { searchKey } from './panels.ts';

export const causesKind: Kind = {
  ask: ({ order, limit }) => ({ summary: { kind: 'causes' }, order, limit }),
  searchKey,
  View: Causes,
};

function Causes({ panel, feed, values, setControls }: ViewProps): ReactNode {
  const rows = useRows(feed);
  const most = Number(rows[0]?.count);
  return (
    <ul className="scroller causes">
      {rows.map((row) => (
        <li key={feed.idOf(row)}>
          <button
            type="button"
            aria-pressed={isChosen(panel, row, values)}
            onClick={() => setControls(clicked(panel, row, values))}
          >
            <span className="quantity cause-count" style={{ '--share': Number(row.count) / most } as CSSProperties}>
              <Value value={row.count} field={{ name: 'count', type: 'BIGINT' }} />
            </span>
            <span className="cause-name">{String(row.name)}</span>
            <span className="cause-text">{String(row.cause)}</span>
            <span className="cause-time">
              last <Value value={row.last} field={{ name: 'last', type: 'TIMESTAMP WITH TIME ZONE' }} />
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}
