// What the benchmarks share: a place for files, a scratch database, and timed processes.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { type Connection, Database } from '../src/sql/database.ts';
import { literal, unglobbed } from '../src/sql/quote.ts';

export const root = fileURLToPath(new URL('..', import.meta.url));
export const cli = join(root, 'bin/freshet.cjs');
export const execute = promisify(execFile);

export function cachePath(...parts: string[]): string {
  return join(root, '.cache/bench', ...parts);
}

export async function emptyDirectory(path: string): Promise<string> {
  await rm(path, { recursive: true, force: true });
  await mkdir(path, { recursive: true });
  return path;
}

/** A folder that `fill` writes once. An interrupted attempt is not mistaken for it. */
export async function cached(name: string, fill: (directory: string) => Promise<unknown>): Promise<string> {
  const path = cachePath(name);
  if (!existsSync(path)) {
    const partial = await emptyDirectory(`${path}.partial`);
    await fill(partial);
    await rename(partial, path);
  }
  return path;
}

/** A project with no data yet. */
export async function writeProject(directory: string, sql: string): Promise<string> {
  await writeFile(join(await emptyDirectory(directory), 'pipeline.sql'), sql);
  return directory;
}

export async function withDuckDB<T>(use: (connection: Connection) => Promise<T>): Promise<T> {
  const database = await Database.open({ spillDirectory: cachePath('spill') });
  const connection = await database.connect();
  try {
    return await use(connection);
  } finally {
    connection.close();
    database.close();
  }
}

export interface Cost {
  seconds: number;
  peakBytes: number;
}

/** Runs a program to its end under GNU time, which knows its peak resident memory. */
export async function measure(directory: string, command: string[]): Promise<Cost & { stdout: string }> {
  const report = join(directory, 'peak-kilobytes');
  // Otherwise it would share the disk with what was written before it.
  await execute('sync');
  const started = performance.now();
  const { stdout } = await execute('time', ['--format=%M', `--output=${report}`, ...command], { cwd: directory });
  const seconds = (performance.now() - started) / 1000;
  return { seconds, peakBytes: Number(await readFile(report, 'utf8')) * 1024, stdout };
}

/** The whole of `freshet run --once` on a new project, start-up and exit included. */
export async function runOnce(directory: string, sql: string): Promise<Cost> {
  await writeProject(directory, sql);
  return measure(directory, [process.execPath, cli, 'run', directory, '--once']);
}

export function parquetUnder(directory: string): string {
  return `read_parquet(${literal(`${unglobbed(directory)}/**/*.parquet`)})`;
}
