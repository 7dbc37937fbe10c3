import './rejects.css';
import { type ReactNode, useMemo } from 'react';
import type { LogPanel } from '../../../src/dashboards/model.ts';
import { ControlBar } from '../controls/bar.tsx';
import { useControls } from '../controls/state.ts';
import { useStore } from '../live/hooks.ts';
import { usePage } from '../page.ts';
import { CaptionSlot } from '../panels/caption.tsx';
import { Frame } from '../panels/frame.tsx';
import type { Kind, ViewProps } from '../panels/kind.ts';
import { logKind } from '../panels/log.tsx';
import { Advice } from './advice.tsx';
import { causesKind } from './causes.tsx';
import { causesPanel, choice, controlsOf, hasChoice, rowsPanel, type Side, searchKey, sides } from './panels.ts';

/** A log without a search box of its own, since the page's searches both panels. */
const rowsKind: Kind<LogPanel> = {
  ...logKind,
  searchKey,
  View: (props: ViewProps<LogPanel>) => (
    <CaptionSlot value={null}>
      <logKind.View {...props} />
    </CaptionSlot>
  ),
};

export default function RejectsPage(): ReactNode {
  const { address, project } = usePage();
  const side = useStore(address, (search) => (search.get('by') === 'sink' ? sides.sink : sides.stream));
  const dashboard = useMemo(() => controlsOf(side), [side]);
  const state = useControls(useMemo(() => [...dashboard.controls, ...choice], [dashboard]));
  const { values } = state;
  const panels = useMemo(() => ({ causes: causesPanel(side), rows: rowsPanel(side, values) }), [side, values]);
  const named = hasChoice(values) ? values.in : values.of;
  // A link may hold any name, and only one of the project's belongs in a command.
  const name = useStore(project, ({ info }) => info?.relations.find((relation) => relation.name === named)?.name);
  return (
    <>
      <div className="rejects-bar">
        <Sides side={side} />
        <Advice side={side} name={name} />
        <ControlBar key={side.from} dashboard={dashboard} state={state} />
      </div>
      <div className="grid rejects" key={side.from}>
        <Frame panel={panels.causes} state={state} kind={causesKind} />
        <Frame panel={panels.rows} state={state} kind={rowsKind as Kind} />
      </div>
    </>
  );
}

function Sides({ side }: { side: Side }): ReactNode {
  const { address, project } = usePage();
  const hasSinks = useStore(project, ({ info }) => Boolean(info?.sinks.length));
  if (!hasSinks && side === sides.stream) return null;
  const open = ({ owner }: Side): void =>
    address.change({ by: owner === 'sink' ? owner : undefined, of: undefined, in: undefined, cause: undefined });
  return (
    <fieldset className="switch" aria-label="Whose rejects">
      {Object.values(sides).map((other) => (
        <button key={other.from} type="button" aria-pressed={other === side} onClick={() => open(other)}>
          {other.label}s
        </button>
      ))}
    </fieldset>
  );
}
