import type { CSSProperties, ReactNode } from 'react';
import { Card } from './card.tsx';
import { Details } from './details.tsx';
import { inFlowOrder } from './parts.ts';
import { useScene } from './scene.ts';

/** The parts from top to bottom, for a screen that is too narrow for the graph. Details open in place. */
export function List(): ReactNode {
  const { parts, chosen } = useScene();
  return (
    <ul className="pipeline-list" aria-label="Pipeline">
      {inFlowOrder(parts).map(({ part, depth }) => (
        <li key={part.id} style={{ '--depth': Math.min(Math.max(depth - 1, 0), 5) } as CSSProperties}>
          <Card part={part} />
          {part.id === chosen && <Details part={part} />}
        </li>
      ))}
    </ul>
  );
}
