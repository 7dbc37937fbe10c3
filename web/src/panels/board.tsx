import type { ReactNode } from 'react';
import type { Dashboard } from '../../../src/dashboards/model.ts';
import { useControls } from '../controls/state.ts';
import { Frame } from './frame.tsx';

/** A dashboard's controls and panels. `children` stand first in the grid. */
export function Board({ dashboard, children }: { dashboard: Dashboard; children?: ReactNode }): ReactNode {
  const state = useControls(dashboard.controls);
  return (
    <div className="grid">
      {children}
      {dashboard.panels.map((panel) => (
        <Frame key={panel.id} panel={panel} state={state} latency={dashboard.latency} />
      ))}
    </div>
  );
}
