import '@fontsource-variable/inter/wght.css';
import './styles/theme.css';
import './styles/base.css';
import './styles/elements.css';
import './styles/page.css';
import './styles/controls.css';
import './styles/panels.css';
import './styles/kinds.css';
import { createRoot } from 'react-dom/client';
import { needsSignIn } from './access/session.ts';
import { SignIn } from './access/sign-in.tsx';
import { Address } from './address.ts';
import { App } from './app.tsx';
import { Palette } from './charts/palette.ts';
import { Connection } from './live/connection.ts';
import { Project } from './live/project.ts';
import { Store } from './live/store.ts';
import { Theme } from './theme.ts';

const theme = new Theme();
const root = createRoot(document.getElementById('root') as HTMLElement);

if (await needsSignIn()) await new Promise<void>((done) => root.render(<SignIn done={done} />));

const visible = new Store(!document.hidden);
document.addEventListener('visibilitychange', () => visible.set(!document.hidden));

const api = new URL('api/v1/', document.baseURI);
const connection = new Connection(new URL('live', api.href.replace(/^http/, 'ws')));
const project = new Project(api, visible);
connection.open.listen(() => connection.open.get() || project.doubtDashboards());

// A socket whose server went away in silence still looks open, so it starts afresh when the polls recover.
let unreachable = false;
project.listen(() => {
  const recovered = unreachable && !project.get().failure;
  unreachable = project.get().failure !== undefined;
  if (recovered) connection.restart();
});

root.render(<App {...{ connection, project, theme, visible }} address={new Address()} palette={new Palette()} />);
