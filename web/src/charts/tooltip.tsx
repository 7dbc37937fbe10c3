import { type ReactNode, useLayoutEffect, useRef } from 'react';
import { useStore } from '../live/hooks.ts';
import type { Store } from '../live/store.ts';
import type { Pointed } from './canvas/surface.ts';

const gap = 14;
const margin = 4;

/** A popover, so that no panel's edge cuts it off. */
export function Tooltip({ pointed }: { pointed: Store<Pointed | undefined> }): ReactNode {
  const probe = useStore(pointed, (now) => now);
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!box.current || !probe) return;
    box.current.togglePopover(true);
    const { offsetWidth: width, offsetHeight: height, style } = box.current;
    const { clientWidth, clientHeight } = document.documentElement;
    const beside = [probe.x + gap, probe.x - gap - width].find((x) => x >= margin && x + width <= clientWidth - margin);
    const top = beside === undefined ? probe.y - height - 2 * gap : probe.y - height / 2;
    const within = (at: number, most: number): number => Math.round(Math.max(margin, Math.min(at, most - margin)));
    const left = within(beside ?? probe.x - width / 2, clientWidth - width);
    style.translate = `${left}px ${within(top, clientHeight - height)}px`;
  }, [probe]);
  return (
    <div aria-live={probe?.byKeyboard === false ? 'off' : 'polite'} aria-atomic="true">
      {probe && (
        <div ref={box} role="tooltip" popover="manual" className="floating chart-tooltip">
          {probe.title && (
            <p>
              {probe.title} {probe.remark && <span className="muted">{probe.remark}</span>}
            </p>
          )}
          <dl>
            {probe.lines.map(({ name, value, color, pointed: strong }) => (
              <div key={`${color}${name}`} data-pointed={strong || undefined}>
                <dt>
                  {color && <i className="chart-swatch" style={{ color: `var(${color})` }} />}
                  <span>{name}</span>
                </dt>
                <dd className="quantity">{value}</dd>
              </div>
            ))}
          </dl>
        </div>
      )}
    </div>
  );
}
