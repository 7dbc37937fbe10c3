import type { ReactNode } from 'react';
import { useStore } from '../live/hooks.ts';
import type { Store } from '../live/store.ts';
import type { Legend as Content } from './canvas/figure.ts';
import { afterClick, idOf, visible } from './picking.ts';

interface LegendProps {
  legend: Store<Content>;
  picked: Store<ReadonlySet<string>>;
  stress(name: string | undefined): void;
}

export function Legend({ legend, picked, stress }: LegendProps): ReactNode {
  const { keys, ramp, notes } = useStore(legend, (content) => content);
  const ids = useStore(picked, (now) => now);
  if (keys.length + notes.length === 0 && !ramp) return null;
  const shown = visible(keys, ids);
  return (
    <ul className="chart-legend" aria-label="Legend">
      {keys.map((key) => (
        <li key={idOf(key)}>
          <button
            type="button"
            title={key.name}
            aria-pressed={shown.includes(key)}
            onClick={({ shiftKey, ctrlKey, metaKey }) =>
              picked.set(afterClick(key, keys, ids, shiftKey || ctrlKey || metaKey))
            }
            onPointerEnter={() => stress(key.name)}
            onPointerLeave={() => stress(undefined)}
          >
            <i className="chart-swatch" style={{ color: `var(${key.color})` }} />
            <span>{key.name}</span>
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
