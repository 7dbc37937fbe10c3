import { type ReactNode, useLayoutEffect, useRef } from 'react';
import type { MapPanel } from '../../../src/dashboards/model.ts';
import { useStore } from '../live/hooks.ts';
import { Value } from '../panels/value.tsx';
import './details.css';
import { hoverFields } from './fields.ts';
import type { Pointer } from './pointer.ts';

const GAP = 14;

/** The row of the mark under the pointer. A text that leads the details is its heading. */
export function Details({ panel, pointer }: { panel: MapPanel; pointer: Pointer }): ReactNode {
  const hover = useStore(pointer, (now) => now);
  const box = useRef<HTMLDListElement>(null);
  useLayoutEffect(() => {
    const element = box.current;
    const map = element?.offsetParent;
    if (!hover || !element || !map) return;
    // Past the pointer where there is room, else before it, and never off the map.
    const place = (at: number, size: number, room: number): number =>
      at + GAP + size < room ? at + GAP : Math.max(4, at - GAP - size);
    const left = place(hover.x, element.offsetWidth, map.clientWidth);
    element.style.translate = `${left}px ${place(hover.y, element.offsetHeight, map.clientHeight)}px`;
  });
  const [first] = panel.details;
  return (
    <div aria-live="polite" aria-atomic="true">
      {hover && (
        <dl
          ref={box}
          className="floating map-details"
          data-clickable={Object.keys(panel.click).length > 0 || undefined}
        >
          {hoverFields(panel).map((field) => (
            <div key={field.name} data-heading={(field === first && field.type === 'VARCHAR') || undefined}>
              <dt>{field.label}</dt>
              <dd>
                <Value value={hover.row[field.name]} field={field} />
              </dd>
            </div>
          ))}
        </dl>
      )}
    </div>
  );
}
