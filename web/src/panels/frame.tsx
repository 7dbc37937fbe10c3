import { type CSSProperties, type ReactNode, useId } from 'react';
import type { Panel } from '../layout/panel.ts';
import type { Feed } from '../live/feed.ts';
import { useStore } from '../live/hooks.ts';
import { usePage } from '../page.ts';

interface Props {
  panel: Panel;
  feed: Feed;
  /** Stands beside the title. */
  caption?: ReactNode;
  controls?: ReactNode;
  /** The panel's share of its shelf. */
  weight?: number;
  children: ReactNode;
}

/** A panel's card, with its loading, empty, stale and failed states. */
export function Frame({ panel, feed, caption, controls, weight, children }: Props): ReactNode {
  const titleId = useId();
  const unreachable = useStore(usePage().project, ({ failure }) => failure !== undefined);
  const failure = useStore(feed, (state) => state.failure);
  const own = useStore(feed, (state) => state.status);
  const status = own === 'live' && unreachable ? 'stale' : own;
  return (
    <section
      className="panel"
      style={{ '--weight': weight } as CSSProperties}
      aria-labelledby={titleId}
      aria-busy={status === 'loading'}
      data-status={status}
    >
      <header>
        <h2 id={titleId} title={panel.request.name}>
          {panel.title}
        </h2>
        <span className="caption">{caption}</span>
        {status === 'stale' && <span className="badge">Stale</span>}
        {controls}
      </header>
      <div className="panel-body">
        <div className="content">{children}</div>
        {status === 'loading' && <p className="notice">Loading…</p>}
        {status === 'empty' && <p className="notice">No rows yet</p>}
        {failure && (
          <div className="failure" role="alert">
            <pre>{failure.message}</pre>
            {failure.hint && <p>{failure.hint}</p>}
          </div>
        )}
      </div>
    </section>
  );
}
