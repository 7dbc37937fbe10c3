import { type CSSProperties, type ReactNode, useId, useMemo, useRef, useState } from 'react';
import type { ReadOptions } from '../../../src/api.ts';
import type { Panel } from '../../../src/dashboards/model.ts';
import type { ControlState } from '../controls/state.ts';
import { useFeed, useRelation, useStore } from '../live/hooks.ts';
import { usePage } from '../page.ts';
import { Boundary } from './boundary.tsx';
import { CaptionSlot } from './caption.tsx';
import type { Kind } from './kind.ts';
import { Loading, Notice } from './notice.tsx';
import { useOnScreen, usePixels } from './presence.ts';
import { useKind } from './registry.ts';
import { followsTime, missingChoices, missingParameters, requestOf } from './request.ts';
import { LatencyNote, Tools } from './tools.tsx';

export interface FrameProps {
  panel: Panel;
  /** From `useControls`. */
  state: ControlState;
  /** In place of the kind that the panel's type names. */
  kind?: Kind;
  /** The header shows the latency. */
  latency?: boolean;
  /** The dashboard's panels, so that it can say which one sets a control. */
  panels?: Panel[];
}

/** A panel's card, for a `.grid`. It subscribes under the controls, and shows the states that a feed can be in. */
export function Frame(props: FrameProps): ReactNode {
  const { type, width, height } = props.panel;
  return (
    <div className="panel" data-type={type} style={{ '--width': width, '--height': height } as CSSProperties}>
      <Boundary of={props.panel}>
        {props.kind ? <Card {...props} kind={props.kind} /> : <Registered {...props} />}
      </Boundary>
    </div>
  );
}

function Registered(props: FrameProps): ReactNode {
  const kind = useKind(props.panel.type);
  if (kind) return <Card {...props} kind={kind} />;
  return (
    <section data-status="loading">
      <header>
        <h2>{props.panel.title}</h2>
      </header>
      <div className="panel-body">
        <Loading />
      </div>
    </section>
  );
}

function Card({ panel, state, kind, latency, panels = [] }: FrameProps & { kind: Kind }): ReactNode {
  const titleId = useId();
  const card = useRef<HTMLElement>(null);
  const [slot, setSlot] = useState<HTMLElement | null>(null);
  const [refined, refine] = useState<ReadOptions>({});
  const relation = useRelation(panel.from);
  const pixels = usePixels(card);
  const timed = followsTime(panel, relation);
  const period = useMemo(
    () => (timed ? state.period && { ...state.period, column: panel.time } : undefined),
    [timed, state.period, panel.time],
  );
  const missing = [
    ...missingParameters(panel, relation, state.values),
    ...missingChoices(panel, relation, state.values),
  ];
  const search = useStore(
    usePage().address,
    (url) => (kind.searchKey && url.get(kind.searchKey(panel))?.trim()) || undefined,
  );
  const asked = { search, ...kind.ask(panel, { relation, pixels, period }), ...refined };
  const request = requestOf(panel, relation, state, asked);
  const feed = useFeed(missing.length > 0 ? undefined : request, useOnScreen(card));
  const status = useStore(feed, (now) => now.status);
  const pending = useStore(feed, (now) => now.pending);
  const { values, setControls } = state;
  return (
    <section
      ref={card}
      aria-labelledby={titleId}
      data-status={status}
      data-pending={pending}
      data-backdrop={kind.backdrop}
    >
      <header>
        <h2 id={titleId} title={panel.description}>
          {panel.title}
        </h2>
        <p className="description" title={panel.description}>
          <span>{panel.description}</span>
        </p>
        <div className="caption" ref={setSlot} />
        {status === 'stale' && (
          <span className="badge" title="The server is out of reach. These are the last rows that came.">
            Stale
          </span>
        )}
        {latency && status !== 'stale' && <LatencyNote feed={feed} relation={relation} />}
        <Tools {...{ panel, feed, relation }} />
      </header>
      <div className="panel-body">
        <div className="content">
          <CaptionSlot value={slot}>
            <kind.View
              {...{ panel, feed, relation, period, values, setControls, refine }}
              zoom={timed ? state.zoom : undefined}
            />
          </CaptionSlot>
        </div>
        <Notice {...{ feed, missing, state, panels }} />
      </div>
    </section>
  );
}
