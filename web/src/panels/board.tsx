import type { CSSProperties, ReactNode } from 'react';
import type { Dashboard } from '../../../src/dashboards/model.ts';
import { ControlBar } from '../controls/bar.tsx';
import { useControls } from '../controls/state.ts';
import { Frame } from './frame.tsx';

/** A dashboard's controls and panels. `children` stand first in the grid. */
export function Board({ dashboard, children }: { dashboard: Dashboard; children?: ReactNode }): ReactNode {
  const state = useControls(dashboard.controls);
  const rows = Math.ceil(dashboard.panels.reduce((cells, { width, height }) => cells + width * height, 0) / 12);
  return (
    <>
      <ControlBar dashboard={dashboard} state={state} />
      <div className="grid" style={{ '--rows': children ? undefined : rows } as CSSProperties}>
        {children}
        {dashboard.panels.map((panel) => (
          <Frame key={panel.id} panel={panel} state={state} latency={dashboard.latency} panels={dashboard.panels} />
        ))}
      </div>
    </>
  );
}
