import type { ReactNode } from 'react';
import { Icon } from '../icon.tsx';
import { type ChoiceProps, useOptions } from './options.ts';

const mostOptions = 1000;
const natural = new Intl.Collator(undefined, { numeric: true });

export function Select({ control, state }: ChoiceProps): ReactNode {
  const found = useOptions({ control, state }, { limit: mostOptions });
  const value = state.values[control.name] ?? '';
  // A value from the URL stays chosen, though no row has it.
  const options = [...new Set([...found, value, control.default ?? ''])].filter(Boolean);
  return (
    <label className="field">
      <span>{control.label}</span>
      <select
        className="input"
        value={value}
        onChange={(event) => state.setControls({ [control.name]: event.target.value })}
      >
        {!(control.default && value) && <option value="">All</option>}
        {(Array.isArray(control.options) ? options : options.sort(natural.compare)).map((option) => (
          <option key={option} value={option}>
            {option}
          </option>
        ))}
      </select>
      <Icon name="down" />
    </label>
  );
}
