// The web example, with a long history.
import { cp, mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { writeBacklog } from '../../examples/web/simulator/backlog.ts';
import { cached, cachePath, cli, emptyDirectory, execute, root } from '../harness.ts';

export interface Shop {
  directory: string;
  env: Record<string, string>;
  /** The file to which new hits are added. */
  log: string;
  /** Added dashboards, each of which has one panel of the history page. */
  singles: string[];
}

/** A copy of the example that has read `hits` lines, of the four weeks until today. */
export async function shopWith(hits: number): Promise<Shop> {
  const name = `web-${hits}-${new Date().toISOString().slice(0, 10)}`;
  const logs = await cached(`${name}-log`, (folder) => writeBacklog(join(folder, 'history.log'), { hits }));
  const directory = await emptyDirectory(cachePath('latency'));
  await cp(join(root, 'examples/web'), directory, { recursive: true });
  await mkdir(join(directory, 'logs'));
  const data = await cached(`${name}-data`, async (folder) => {
    // The first small change after a backlog sorts the views' state, once.
    const few = join(directory, 'few.log');
    await writeBacklog(few, { hits: 100, days: 0.1 });
    for (const log of [join(logs, 'history.log'), few]) {
      const env = { ...process.env, ACCESS_LOG: log };
      await execute(process.execPath, [cli, 'run', directory, '--once', '--data', folder], { env });
    }
  });
  await cp(data, join(directory, '.freshet'), { recursive: true });
  // Otherwise the server's syncs would wait for this copy.
  await execute('sync');
  return {
    directory,
    env: { ACCESS_LOG: 'logs/*.log' },
    log: join(directory, 'logs/live.log'),
    singles: await addSingles(directory),
  };
}

async function addSingles(directory: string): Promise<string[]> {
  const history: { panels: object[] } = parse(await readFile(join(directory, 'dashboards/history.yaml'), 'utf8'));
  return Promise.all(
    history.panels.map(async (panel, index) => {
      const single = { ...history, title: `${index}`, position: 10 + index, panels: [panel] };
      await writeFile(join(directory, `dashboards/single${index}.yaml`), stringify(single));
      return `single${index}`;
    }),
  );
}
