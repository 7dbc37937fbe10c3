import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

export interface Running {
  url: string;
  /** Resolves to the exit status. */
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

const root = fileURLToPath(new URL('../..', import.meta.url));

export function runProject(folder: string, port = '0'): Promise<Running> {
  return serve(['bin/freshet.cjs', 'run', folder, '--port', port]);
}

/** What `npm start` runs. */
export function runExample(out: string, env: NodeJS.ProcessEnv = {}): Promise<Running> {
  return serve(['--import', 'tsx', 'examples/web/start.ts', '--out', out, '--port', '0'], { ACCESS_LOG: '', ...env });
}

function serve(args: string[], env: NodeJS.ProcessEnv = {}): Promise<Running> {
  const child = spawn(process.execPath, args, { cwd: root, env: { ...process.env, ...env } });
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
      if (url) resolve({ url, stop });
    });
    void exited.then((status) => reject(new Error(`ended with status ${status} before printing a URL:\n${errors}`)));
  });
}
