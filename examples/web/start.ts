// `npm start`: runs this project on the log that ACCESS_LOG names, or else on simulated traffic.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import { simulate } from './simulator/simulate.ts';

const usualPort = 3000;
const project = fileURLToPath(new URL('.', import.meta.url));
// npm runs a script in the package's folder, and keeps the user's own in INIT_CWD.
const typedIn = process.env.INIT_CWD ?? process.cwd();

const command = new Command('npm start --')
  .description('Serves the access log that ACCESS_LOG names, or else simulated traffic.')
  .option('--port <number>', `the port to serve on (default: ${usualPort}, or a free one if that is taken)`)
  .option('--out <folder>', 'where the simulated log and the data directories go', join(project, 'out'))
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2));
const options = command.parse().opts<{ port?: string; out: string }>();
const out = resolve(typedIn, options.out);

const ownLog = process.env.ACCESS_LOG ? resolve(typedIn, process.env.ACCESS_LOG) : undefined;
if (ownLog && !/[*?[{]/.test(ownLog) && !existsSync(ownLog)) command.error(`ACCESS_LOG: ${ownLog} does not exist`);
const log = ownLog ?? join(out, 'simulated.log');
// A data directory for each log, so that one's hits are never counted with another's.
const data = join(out, ownLog ? `log-${createHash('sha256').update(ownLog).digest('hex').slice(0, 12)}` : 'simulated');

if (!ownLog) console.error('Simulating visits to an insurance shop. To read your own log: ACCESS_LOG=PATH npm start');
const stopSimulator = ownLog ? undefined : simulate(log);
const port = options.port ?? String((await isFree(usualPort)) ? usualPort : 0);
const freshet = spawn(
  process.execPath,
  [join(project, '../../bin/freshet.cjs'), 'run', project, '--data', data, '--port', port],
  { stdio: 'inherit', env: { ...process.env, ACCESS_LOG: log } },
);

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => freshet.kill(signal));
freshet.on('exit', (code) => {
  stopSimulator?.();
  process.exitCode = code ?? 1;
});

function isFree(port: number): Promise<boolean> {
  return new Promise((answer) => {
    const probe = createServer().once('error', () => answer(false));
    probe.listen(port, '127.0.0.1', () => probe.close(() => answer(true)));
  });
}
