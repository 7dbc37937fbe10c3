import type { MouseEvent, ReactNode } from 'react';
import { useStore } from '../live/hooks.ts';
import type { Store } from '../live/store.ts';
import type { Legend as Content } from './canvas/figure.ts';

interface LegendProps {
  legend: Store<Content>;
  hidden: Store<ReadonlySet<string>>;
  stress(name: string | undefined): void;
}

/** A click shows one series alone, and another brings the others back. With Shift, it switches that one only. */
export function Legend({ legend, hidden, stress }: LegendProps): ReactNode {
  const { keys, ramp, notes } = useStore(legend, (content) => content);
  const switchedOff = useStore(hidden, (names) => names);
  const names = keys.map(({ name }) => name);
  const off = names.every((name) => switchedOff.has(name)) ? [] : names.filter((name) => switchedOff.has(name));
  if (keys.length + notes.length === 0 && !ramp) return null;

  const toggle = (name: string, { shiftKey, ctrlKey, metaKey }: MouseEvent): void => {
    const others = names.filter((other) => other !== name);
    const alone = others.every((other) => off.includes(other));
    const switched = off.includes(name) ? off.filter((other) => other !== name) : [...off, name];
    hidden.set(new Set(alone ? [] : shiftKey || ctrlKey || metaKey ? switched : others));
  };
  return (
    <ul className="chart-legend" aria-label="Legend">
      {keys.map(({ name, color }) => (
        <li key={color + name}>
          <button
            type="button"
            title={name}
            aria-pressed={!off.includes(name)}
            onClick={(event) => toggle(name, event)}
            onPointerEnter={() => stress(name)}
            onPointerLeave={() => stress(undefined)}
          >
            <i className="chart-swatch" style={{ color: `var(${color})` }} />
            <span>{name}</span>
          </button>
        </li>
      ))}
      {ramp && (
        <li className="chart-ramp">
          <b>{ramp.label}</b> {ramp.low} <i /> {ramp.high}
        </li>
      )}
      {notes.length > 0 && <li className="chart-notes">{notes.join(' · ')}</li>}
    </ul>
  );
}
