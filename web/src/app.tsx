import { type ReactNode, useMemo } from 'react';
import { Formatter } from './format/values.ts';
import { Header } from './header/header.tsx';
import { Problems } from './header/problems.tsx';
import { choosePanels } from './layout/choose.ts';
import { useStore } from './live/hooks.ts';
import { type Page, PageContext } from './page.ts';
import { Board } from './panels/board.tsx';

export function App({ connection, project }: Omit<Page, 'format'>): ReactNode {
  const timeZone = useStore(project, ({ info }) => info?.timeZone ?? 'UTC');
  const revision = useStore(project, ({ info }) => info?.revision);
  // As text, so that a poll that changes only counters lays nothing out. A restart can change it within a revision.
  const layout = useStore(project, ({ info }) => info && JSON.stringify(choosePanels(info.relations)));
  const panels = useMemo(() => layout && JSON.parse(layout), [layout]);
  const page = useMemo(
    () => ({ connection, project, format: new Formatter(timeZone) }),
    [connection, project, timeZone],
  );
  return (
    <PageContext value={page}>
      <Header />
      <main>
        <Problems />
        {panels && <Board key={revision} panels={panels} />}
      </main>
    </PageContext>
  );
}
