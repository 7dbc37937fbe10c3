import type { ReactNode } from 'react';
import { SignOut, useAdmin } from '../access/role.tsx';
import { builtInPages } from '../built-in.ts';
import { formatNumber, formatTick } from '../format/numbers.ts';
import { Icon } from '../icon.tsx';
import { Link } from '../link.tsx';
import { useStore } from '../live/hooks.ts';
import { usePage } from '../page.ts';

interface Tab {
  name: string;
  title: string;
}

export function Header({ open }: { open?: Tab }): ReactNode {
  const { project } = usePage();
  const name = useStore(project, ({ info }) => info?.name);
  const dashboards = useStore(project, (state) => state.dashboards);
  const admin = useAdmin();
  const tab = (page: Tab): ReactNode => (
    <Link key={page.name} to={{ page: page.name }} aria-current={page === open ? 'page' : undefined}>
      {page.title}
      {page.name === 'rejects' && <RejectCount />}
    </Link>
  );
  return (
    <header className="masthead">
      {name && <title>{[open?.title, name, 'Freshet'].filter(Boolean).join(' · ')}</title>}
      <div className="brand">
        <img src="icon.svg" alt="Freshet" />
        <Projects name={name ?? 'Freshet'} />
      </div>
      <nav className="tabs" aria-label="Pages">
        {dashboards.map(tab)}
        {dashboards.length > 0 && <hr />}
        {name && builtInPages.filter(({ adminOnly }) => admin || !adminOnly).map(tab)}
      </nav>
      <div className="standing">
        <Intake />
        <Connected />
        <ThemeButton />
        <SignOut />
      </div>
    </header>
  );
}

/** The project's name, among those of the others on its server. */
function Projects({ name }: { name: string }): ReactNode {
  const siblings = useStore(usePage().project, ({ info }) => info?.siblings);
  if (!siblings) return <h1>{name}</h1>;
  return (
    <>
      <h1 className="visually-hidden">{name}</h1>
      <nav className="projects" aria-label="Projects">
        {siblings.map(({ name, path }) => (
          <a key={path} href={`..${path}`} aria-current={location.pathname.endsWith(path) || undefined}>
            {name}
          </a>
        ))}
      </nav>
    </>
  );
}

function RejectCount(): ReactNode {
  const rejected = useStore(usePage().project, ({ info }) =>
    (info?.relations ?? []).reduce((sum, { counts }) => sum + (counts?.rejected ?? 0), 0),
  );
  return rejected > 0 && <span className="badge">{formatTick(Number(rejected.toPrecision(3)))}</span>;
}

/** How fast rows come in, and how far the files have been read. */
function Intake(): ReactNode {
  const { info, rates } = useStore(usePage().project, (state) => state);
  const rate = [...rates].reduce((sum, [name, each]) => sum + (name.startsWith('freshet.') ? 0 : each), 0);
  const reading = info?.relations.find(
    ({ source }) => source && !source.caughtUp && source.bytesRead < source.bytesTotal * 0.99,
  );
  return (
    <>
      {reading?.source && (
        <progress
          aria-label={`Reading ${reading.name}`}
          value={reading.source.bytesRead}
          max={reading.source.bytesTotal}
        />
      )}
      {rate > 0 && <span className="aside">{formatNumber(Number(rate.toPrecision(2)))} rows/s</span>}
      {info && (
        <span className="aside" title="Times are shown in the project's zone">
          {info.timeZone}
        </span>
      )}
    </>
  );
}

function Connected(): ReactNode {
  const { project, connection } = usePage();
  const { info, failure } = useStore(project, (state) => state);
  const open = useStore(connection.open, Boolean);
  const state = open && info && !failure ? 'Live' : info || failure ? 'Reconnecting' : 'Connecting';
  return (
    <span className="connection" role="status" data-state={state}>
      {state}
    </span>
  );
}

function ThemeButton(): ReactNode {
  const { theme } = usePage();
  const other = useStore(theme, (scheme) => (scheme === 'dark' ? 'light' : 'dark'));
  const label = `Use the ${other} theme`;
  return (
    <button
      type="button"
      className="button quiet square"
      aria-label={label}
      title={label}
      onClick={() => theme.choose(other)}
    >
      <Icon name={other} />
    </button>
  );
}
