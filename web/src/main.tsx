import '@fontsource-variable/inter/wght.css';
import './styles/theme.css';
import './styles/page.css';
import './styles/panels.css';
import './styles/content.css';
import { createRoot } from 'react-dom/client';
import { App } from './app.tsx';
import { Connection } from './live/connection.ts';
import { watchProject } from './live/project.ts';

const api = new URL('api/v1/', document.baseURI);
const connection = new Connection(new URL('live', api.href.replace(/^http/, 'ws')));
// A socket whose server went away in silence still looks open, so it starts afresh when the polls recover.
const project = watchProject(new URL('project', api), () => connection.restart());

createRoot(document.getElementById('root') as HTMLElement).render(<App connection={connection} project={project} />);
