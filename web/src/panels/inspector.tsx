import { type ReactNode, useEffect, useId, useRef } from 'react';
import type { RelationInfo } from '../../../src/api.ts';
import type { Panel } from '../../../src/dashboards/model.ts';
import { AdminOnly } from '../access/role.tsx';
import { formatDuration, formatNumber } from '../format/numbers.ts';
import { Icon } from '../icon.tsx';
import { Link } from '../link.tsx';
import type { Feed } from '../live/feed.ts';
import { useStore } from '../live/hooks.ts';
import { type Measure, spreadOf } from '../live/latency.ts';

export const measureNames: Record<Measure, string> = { event: 'Event to screen', load: 'Query to screen' };

interface Props {
  panel: Panel;
  feed: Feed;
  relation: RelationInfo;
  onClose(): void;
}

/** Where a panel's rows come from, and how fast. */
export function Inspector({ panel, feed, relation, onClose }: Props): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const sql = useStore(feed, () => feed.sql);
  const samples = useStore(feed.latency, (all) => all);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} className="floating inspector" aria-labelledby={titleId} closedby="any" onClose={onClose}>
      <div className="spread">
        <h2 id={titleId}>{panel.title}</h2>
        <button
          type="button"
          className="button quiet square"
          aria-label="Close"
          onClick={() => dialog.current?.close()}
        >
          <Icon name="close" />
        </button>
      </div>
      {panel.description && <p className="muted">{panel.description}</p>}
      <table className="records">
        <thead>
          <tr>
            <th>Latency</th>
            <th className="quantity">Median</th>
            <th className="quantity">p99</th>
            <th className="quantity">Samples</th>
          </tr>
        </thead>
        <tbody>
          {(['event', 'load'] as const).map((measure) => {
            const spread = spreadOf(samples[measure]);
            return (
              <tr key={measure}>
                <th scope="row">{measureNames[measure]}</th>
                <td className="quantity">{spread ? formatDuration(spread.median) : '–'}</td>
                <td className="quantity">{spread ? formatDuration(spread.p99) : '–'}</td>
                <td className="quantity">{formatNumber(spread?.count ?? 0)}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
      {sql && (
        <Listing title="This panel reads" sql={sql}>
          <AdminOnly>
            <Link to={{ page: 'sql', sql }}>Open in the SQL console</Link>
          </AdminOnly>
        </Listing>
      )}
      {relation.sql && <Listing title={`The ${relation.kind} ${relation.name}`} sql={relation.sql} />}
    </dialog>
  );
}

function Listing({ title, sql, children }: { title: string; sql: string; children?: ReactNode }): ReactNode {
  return (
    <div>
      <div className="spread">
        <h3>{title}</h3>
        {children}
      </div>
      <pre>{sql}</pre>
    </div>
  );
}
