import { type ComponentType, lazy, type ReactNode, Suspense, useMemo } from 'react';
import { Formatter } from './format/values.ts';
import { Header } from './header/header.tsx';
import { Problems } from './header/problems.tsx';
import { useStore } from './live/hooks.ts';
import { type Page, PageContext } from './page.ts';
import { Board } from './panels/board.tsx';

const modules = import.meta.glob<{ default: ComponentType }>('./{console,pipeline,rejects}/page.tsx');
const builtIn = new Map(
  Object.entries(modules).map(([path, load]) => [path.split('/')[1]?.replace('console', 'sql'), lazy(load)]),
);

export function App(shared: Omit<Page, 'format'>): ReactNode {
  const timeZone = useStore(shared.project, ({ info }) => info?.timeZone);
  const dashboards = useStore(shared.project, (state) => state.dashboards);
  const name = useStore(shared.address, (search) => search.get('page') ?? '');
  const page = useMemo(() => ({ ...shared, format: new Formatter(timeZone ?? 'UTC') }), [shared, timeZone]);
  const dashboard = dashboards.find((candidate) => candidate.name === name) ?? dashboards[0];
  const BuiltIn = builtIn.get(name);
  return (
    <PageContext value={page}>
      <Header />
      <main>
        <Problems />
        <Suspense>
          {timeZone && (BuiltIn ? <BuiltIn /> : dashboard && <Board key={dashboard.name} dashboard={dashboard} />)}
        </Suspense>
      </main>
    </PageContext>
  );
}
