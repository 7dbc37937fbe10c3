import { type CSSProperties, type ReactNode, useId, useMemo, useRef, useState } from 'react';
import type { ReadOptions } from '../../../src/api.ts';
import type { Panel } from '../../../src/dashboards/model.ts';
import type { ControlState } from '../controls/state.ts';
import { useFeed, useRelation, useStore } from '../live/hooks.ts';
import { Boundary, Failed } from './boundary.tsx';
import { CaptionSlot } from './caption.tsx';
import type { Kind } from './kind.ts';
import { useOnScreen, usePixels } from './presence.ts';
import { useKind } from './registry.ts';
import { followsTime, missingParameters, requestOf } from './request.ts';

export interface FrameProps {
  panel: Panel;
  /** From `useControls`. */
  state: ControlState;
  /** In place of the kind that the panel's type names. */
  kind?: Kind;
  /** The header shows the latency. */
  latency?: boolean;
}

/** A panel's card, for a `.grid`. It subscribes under the controls, and shows the states that a feed can be in. */
export function Frame(props: FrameProps): ReactNode {
  const { width, height } = props.panel;
  return (
    <div className="panel" style={{ '--width': width, '--height': height } as CSSProperties}>
      <Boundary>{props.kind ? <Card {...props} kind={props.kind} /> : <Registered {...props} />}</Boundary>
    </div>
  );
}

function Registered(props: FrameProps): ReactNode {
  const kind = useKind(props.panel.type);
  return kind && <Card {...props} kind={kind} />;
}

function Card({ panel, state, kind }: FrameProps & { kind: Kind }): ReactNode {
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
  const missing = missingParameters(panel, relation, state.values);
  const request = requestOf(panel, relation, state, { ...kind.ask(panel, { relation, pixels, period }), ...refined });
  const feed = useFeed(missing.length > 0 ? undefined : request, useOnScreen(card));
  const status = useStore(feed, (now) => now.status);
  const failure = useStore(feed, (now) => now.failure);
  const { values, setControls } = state;
  return (
    <section ref={card} aria-labelledby={titleId} data-status={status} data-backdrop={kind.backdrop}>
      <header>
        <h2 id={titleId}>{panel.title}</h2>
        <div className="caption" ref={setSlot} />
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
        {failure && <Failed failure={failure} />}
      </div>
    </section>
  );
}
