import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, vi } from 'vitest';

const binary = fileURLToPath(new URL('../../bin/freshet.cjs', import.meta.url));

export const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 10 });

/** Starts the built command in a folder. */
export function launch(cwd, args, env = {}, command = binary) {
  return watched(spawn(process.execPath, [command, ...args], { cwd, env: { ...process.env, ...env } }));
}

/** Collects what a process prints. */
export function watched(child) {
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  const ended = once(child, 'close').then(([status]) => ({ status, ...output }));
  const stop = (signal) => {
    child.kill(signal);
    return ended;
  };
  return { child, output, ended, stop };
}

/** Like `launch`, for the length of one test. */
export function start(cwd, args, env) {
  const running = launch(cwd, args, env);
  onTestFinished(() => running.stop('SIGKILL'));
  return running;
}

export function freshet(cwd, ...args) {
  return start(cwd, args).ended;
}

export async function rowsOf(cwd, sql, ...args) {
  const { status, stdout, stderr } = await freshet(cwd, 'query', sql, '--format', 'json', ...args);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** The URL that a `run` prints. */
export async function urlOf({ child, ended }) {
  const failed = ended.then(({ stderr }) => Promise.reject(new Error(stderr)));
  return (await Promise.race([once(createInterface(child.stdout), 'line'), failed]))[0];
}

export async function server(cwd, ...args) {
  const running = start(cwd, ['run', '--port', '0', ...args]);
  return { ...running, url: await urlOf(running) };
}
