import { type ReactNode, Suspense, useMemo } from 'react';
import { AdminPage } from './access/role.tsx';
import { builtInPages } from './built-in.ts';
import { Formatter } from './format/values.ts';
import { Header } from './header/header.tsx';
import { Problems } from './header/problems.tsx';
import { Link } from './link.tsx';
import { useStore } from './live/hooks.ts';
import { type Page, PageContext } from './page.ts';
import { Board } from './panels/board.tsx';
import { Boundary } from './panels/boundary.tsx';

export function App(shared: Omit<Page, 'format'>): ReactNode {
  const timeZone = useStore(shared.project, ({ info }) => info?.timeZone);
  const dashboards = useStore(shared.project, (state) => state.dashboards);
  const name = useStore(shared.address, (search) => search.get('page')) || dashboards[0]?.name;
  const page = useMemo(() => ({ ...shared, format: new Formatter(timeZone ?? 'UTC') }), [shared, timeZone]);
  const builtIn = builtInPages.find((candidate) => candidate.name === name);
  const dashboard = dashboards.find((candidate) => candidate.name === name);
  const content = builtIn ? <builtIn.View /> : dashboard ? <Board dashboard={dashboard} /> : <Missing name={name} />;
  return (
    <PageContext value={page}>
      <Header open={builtIn ?? dashboard} />
      <main>
        <Problems />
        <Boundary key={name}>
          <Suspense>{timeZone && (builtIn?.adminOnly ? <AdminPage>{content}</AdminPage> : content)}</Suspense>
        </Boundary>
      </main>
    </PageContext>
  );
}

function Missing({ name }: { name?: string }): ReactNode {
  if (!name) return <p className="vacant">This project has nothing to show yet.</p>;
  return (
    <p className="vacant">
      There is no dashboard “{name}”. <Link to={{}}>Open the first one</Link>
    </p>
  );
}
