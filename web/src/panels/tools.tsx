// The right end of a panel's header.
import { type ReactNode, useState } from 'react';
import type { RelationInfo } from '../../../src/api.ts';
import type { Panel } from '../../../src/dashboards/model.ts';
import { formatDuration, formatNumber } from '../format/numbers.ts';
import { Icon } from '../icon.tsx';
import type { Feed } from '../live/feed.ts';
import { useStore } from '../live/hooks.ts';
import { spreadOf } from '../live/latency.ts';
import { usePage } from '../page.ts';
import { downloadCsv, mostDownloadedRows, wholeRows } from './download.ts';
import { Inspector, measureNames } from './inspector.tsx';

interface Props {
  panel: Panel;
  feed: Feed;
  relation: RelationInfo;
}

export function Tools({ panel, feed, relation }: Props): ReactNode {
  const { connection } = usePage();
  const [inspecting, setInspecting] = useState(false);
  const [remark, setRemark] = useState<string>();
  const answered = useStore(feed, ({ failure }) => feed.request !== undefined && !failure);
  const download = async (): Promise<void> => {
    try {
      // The limit of a table or a log is only how many rows it shows at once.
      const page = panel.type === 'table' || panel.type === 'log' || panel.limit === undefined;
      const { columns, rows, cut } = await wholeRows(
        feed,
        connection,
        page && !feed.request?.summary && panel.type !== 'number',
      );
      downloadCsv(panel.title, columns, rows);
      setRemark(cut ? `The file has only the ${cut} ${formatNumber(mostDownloadedRows)} rows.` : undefined);
    } catch (error) {
      setRemark(`Nothing was downloaded. ${(error as Error).message}`);
    }
  };
  const button = (label: string): object => ({
    className: 'button quiet small square',
    'aria-label': label,
    title: label,
  });
  return (
    <>
      <div className="tools">
        <button type="button" {...button('Show SQL and latency')} onClick={() => setInspecting(true)}>
          <Icon name="code" />
        </button>
        <button type="button" {...button('Download CSV')} disabled={!answered} onClick={download}>
          <Icon name="download" />
        </button>
      </div>
      {remark && (
        <p className="floating remark" role="alert">
          {remark}
          <button type="button" {...button('Dismiss')} onClick={() => setRemark(undefined)}>
            <Icon name="close" />
          </button>
        </p>
      )}
      {inspecting && <Inspector {...{ panel, feed, relation }} onClose={() => setInspecting(false)} />}
    </>
  );
}

/** The median time to the screen: of a query from when it is asked, and of anything else from its newest events. */
export function LatencyNote({ feed, relation }: Omit<Props, 'panel'>): ReactNode {
  const measure = useStore(feed.latency, ({ event }) =>
    relation.kind === 'query' || event.length === 0 ? 'load' : 'event',
  );
  const ms = useStore(feed.latency, (samples) => Math.ceil(spreadOf(samples[measure])?.median ?? 0));
  if (ms === 0) return null;
  return (
    <span className="latency" title={`${measureNames[measure]}, median`}>
      {measure === 'load' ? 'query' : 'event'} <data value={ms}>{formatDuration(ms)}</data>
    </span>
  );
}
