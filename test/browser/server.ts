import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

type Row = Record<string, unknown>;

export interface Running {
  /** Ends in a slash. */
  url: string;
  pid: number;
  /** Resolves to the exit status. */
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

/** A project in a temporary folder, run by the built command. */
export interface Served extends Omit<Running, 'pid'> {
  write(path: string, text: string): void;
  /** Resolves to the receipt. */
  push(name: string, rows: object[]): Promise<{ accepted: number; rejected: number }>;
  /** The API's rows for a path such as `views/totals?order=-hits`. */
  read(path: string): Promise<Row[]>;
  /** After `stop`, on the same port and data. */
  start(): Promise<void>;
  /** Stops it and removes its folder. */
  close(): Promise<void>;
}

const root = fileURLToPath(new URL('../..', import.meta.url));

/** `files` maps paths to their text, and `args` go to `freshet run`. */
export async function serveProject(files: Record<string, string>, ...args: string[]): Promise<Served> {
  const folder = mkdtempSync(join(tmpdir(), 'freshet-page-'));
  const write: Served['write'] = (path, text) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  };
  for (const [path, text] of Object.entries(files)) write(path, text);
  let running = await runProject(folder, '0', ...args);
  const { url } = running;
  const call = async <Answer>(path: string, init?: RequestInit): Promise<Answer> => {
    const response = await fetch(new URL(`api/v1/${path}`, url), init);
    if (!response.ok) throw new Error(await response.text());
    return (await response.json()) as Answer;
  };
  const headers = { 'content-type': 'application/json' };
  return {
    url,
    write,
    push: (name, rows) => call(`streams/${name}`, { method: 'POST', headers, body: JSON.stringify(rows) }),
    read: async (path) => (await call<{ rows: Row[] }>(path)).rows,
    stop: (signal) => running.stop(signal),
    async start() {
      running = await runProject(folder, new URL(url).port, ...args);
    },
    async close() {
      await running.stop('SIGKILL');
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

export function runProject(folder: string, port = '0', ...args: string[]): Promise<Running> {
  return serve(['run', folder, '--port', port, ...args]);
}

/** What `npm start` runs. `args` go to `freshet demo`. */
export function runDemo(...args: string[]): Promise<Running> {
  return serve(['demo', '--port', '0', ...args]);
}

function serve(args: string[]): Promise<Running> {
  const child = spawn(process.execPath, ['bin/freshet.cjs', ...args], { cwd: root });
  const exited = once(child, 'close').then(([status]) => status as number | null);
  const stop: Running['stop'] = (signal = 'SIGINT') => {
    child.kill(signal);
    return exited;
  };
  let output = '';
  let errors = '';
  child.stderr.on('data', (chunk) => {
    errors += chunk;
  });
  return new Promise((resolve, reject) => {
    child.stdout.on('data', (chunk) => {
      output += chunk;
      const url = /http:\/\/\S+(?=\s)/.exec(output)?.[0];
      if (url) resolve({ url: url.replace(/\/?$/, '/'), pid: child.pid as number, stop });
    });
    void exited.then((status) => reject(new Error(`ended with status ${status} before printing a URL:\n${errors}`)));
  });
}
