import type { ReactNode } from 'react';
import type { Dashboard, ValueControl } from '../../../src/dashboards/model.ts';
import { Icon } from '../icon.tsx';
import { SearchBox } from './search.tsx';
import { Select } from './select.tsx';
import type { ControlState } from './state.ts';
import { TimeRange } from './time.tsx';

/** The row above a dashboard's panels. */
export function ControlBar({ dashboard, state }: { dashboard: Dashboard; state: ControlState }): ReactNode {
  const { description, controls, panels } = dashboard;
  if (!description && controls.length === 0) return null;
  const time = controls.find((control) => control.type === 'time');
  return (
    <div className="control-bar">
      <p className="muted">{description}</p>
      {controls.map((control) => {
        if (control.type === 'time') return null;
        if (control.type === 'value') return <Chip key={control.name} control={control} state={state} />;
        const Choice = control.type === 'select' ? Select : SearchBox;
        return <Choice key={control.name} control={control} state={state} />;
      })}
      {time && <TimeRange control={time} state={state} panels={panels} />}
    </div>
  );
}

function Chip({
  control: { name, label, default: usual },
  state,
}: {
  control: ValueControl;
  state: ControlState;
}): ReactNode {
  const value = state.values[name];
  if (value === undefined) return null;
  return (
    <span className="chip">
      {label} <strong title={value}>{value}</strong>
      {value !== usual && (
        <button
          type="button"
          className="button quiet small square"
          aria-label={`Clear ${label}`}
          onClick={() => state.setControls({ [name]: usual })}
        >
          <Icon name="close" />
        </button>
      )}
    </span>
  );
}
