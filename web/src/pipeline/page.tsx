import './pipeline.css';
import { type ReactNode, useMemo, useSyncExternalStore } from 'react';
import { useStore } from '../live/hooks.ts';
import { usePage } from '../page.ts';
import { Failed } from '../panels/boundary.tsx';
import { Details, Overview } from './details.tsx';
import { Graph } from './graph.tsx';
import { List } from './list.tsx';
import { partsOf } from './parts.ts';
import { useSamples } from './samples.ts';
import { type Scene, SceneContext } from './scene.ts';

const isNarrow = (): boolean => matchMedia('(width < 60rem)').matches;

function onResize(listener: () => void): () => void {
  addEventListener('resize', listener);
  return () => removeEventListener('resize', listener);
}

export default function PipelinePage(): ReactNode {
  const { project, address } = usePage();
  const info = useStore(project, (state) => state.info);
  const chosen = useStore(address, (search) => search.get('part') ?? undefined);
  const narrow = useSyncExternalStore(onResize, isNarrow);
  const parts = useMemo(() => (info ? partsOf(info) : []), [info]);
  const { samples, failure } = useSamples(parts);
  const choose = (part: string | undefined): void => {
    address.change({ part });
    // The button that was pressed may go with the details. In the list, so does the room that they took.
    const card = document.querySelector<HTMLElement>(`[data-part="${CSS.escape(part ?? chosen ?? '')}"]`);
    card?.focus({ preventScroll: true });
    if (narrow) requestAnimationFrame(() => card?.scrollIntoView({ block: 'nearest' }));
  };
  const scene: Scene = { parts, samples, chosen, choose };
  const part = parts.find(({ id }) => id === chosen);
  return (
    <SceneContext value={scene}>
      {failure && <Failed failure={failure} />}
      <div className="pipeline" data-narrow={narrow}>
        {parts.length === 0 ? (
          <p className="card muted">This project has no streams or tables yet.</p>
        ) : narrow ? (
          <List />
        ) : (
          <Graph />
        )}
        <div className="pipeline-side" key={chosen}>
          {part && !narrow ? <Details part={part} /> : <Overview />}
        </div>
      </div>
    </SceneContext>
  );
}
