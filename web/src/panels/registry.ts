import { useEffect, useState } from 'react';
import type { Panel } from '../../../src/dashboards/model.ts';
import type { Kind, Kinds } from './kind.ts';

const modules = import.meta.glob<{ kinds: Kinds }>(['../charts/kinds.ts', '../maps/kind.ts', './kinds.ts']);

function pathOf(type: Panel['type']): string {
  if (type === 'number' || type === 'table' || type === 'log') return './kinds.ts';
  return type === 'map' ? '../maps/kind.ts' : '../charts/kinds.ts';
}

/** Undefined while the code of this type loads. */
export function useKind(type: Panel['type']): Kind | undefined {
  const [kinds, setKinds] = useState<Kinds>({});
  useEffect(() => {
    modules[pathOf(type)]?.().then(
      (module) => setKinds((known) => ({ ...known, ...module.kinds })),
      // Thrown from here, it reaches the nearest boundary.
      (error) =>
        setKinds(() => {
          throw error;
        }),
    );
  }, [type]);
  return kinds[type] as Kind | undefined;
}
