import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, mkdir, realpath, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { FreshetError, messageOf } from '../error.ts';

export interface Lock {
  release(): Promise<void>;
}

// The operating system grants a lock to a whole process, so the record of who in it holds one is process-wide too.
const heldHere = new Set<string>();

/**
 * Makes the caller the one owner of a data directory, which is created if need be.
 *
 * Node cannot lock a file, but DuckDB locks its database files, so the lock is an empty database. It ends with the
 * process, however that ends. Nothing else in the process may open the file `lock`: POSIX would drop the lock.
 */
export async function lockDirectory(dataDirectory: string): Promise<Lock> {
  await mkdir(dataDirectory, { recursive: true, mode: 0o700 }).catch((error: NodeJS.ErrnoException) => {
    throw explain(error.code === 'EEXIST' ? 'it is a file' : error, dataDirectory);
  });
  refuseForeign(dataDirectory);
  const file = join(await realpath(dataDirectory), 'lock');
  if (heldHere.has(file)) throw inUse(dataDirectory, String(process.pid));
  heldHere.add(file);
  let database: DuckDBInstance | undefined;
  try {
    database = existsSync(file) ? await openLocked(file) : await createLocked(file);
  } catch (error) {
    heldHere.delete(file);
    throw explain(error, dataDirectory);
  }
  return {
    async release() {
      if (!database) return;
      database.closeSync();
      database = undefined;
      heldHere.delete(file);
    },
  };
}

/** An owner clears these out, so in a folder that has never had one they are somebody's own files. */
function refuseForeign(dataDirectory: string): void {
  const holds = (name: string): boolean => existsSync(join(dataDirectory, name));
  const taken = ['scratch', 'control', 'sinks', 'snapshots', 'state.duckdb'].find(holds);
  if (!taken || holds('lock') || holds('manifest.json')) return;
  throw new FreshetError('failed', `"${dataDirectory}" is not a data directory, and its "${taken}" would be replaced`, {
    hint: 'Name a new or empty folder with --data.',
  });
}

function openLocked(file: string): Promise<DuckDBInstance> {
  return DuckDBInstance.create(file, { threads: '1', autoinstall_known_extensions: 'false' });
}

/** The file gets its name only once it is whole and locked, so neither a crash nor a rival meets half of one. */
async function createLocked(file: string): Promise<DuckDBInstance> {
  const draft = `${file}-${randomUUID()}`;
  const database = await openLocked(draft);
  try {
    await link(draft, file);
    return database;
  } catch (error) {
    database.closeSync();
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    return await openLocked(file);
  } finally {
    await rm(draft);
  }
}

function explain(error: unknown, dataDirectory: string): FreshetError {
  const message = messageOf(error);
  if (message.includes('Could not set lock')) return inUse(dataDirectory, /PID (\d+)/.exec(message)?.[1]);
  return new FreshetError('failed', `cannot use the data directory "${dataDirectory}": ${message}`, { cause: error });
}

function inUse(dataDirectory: string, pid: string | undefined): FreshetError {
  const owner = pid ? `process ${pid}` : 'another process';
  return new FreshetError('conflict', `the data directory "${dataDirectory}" is in use by ${owner}`, {
    hint: 'Stop that process, or name another directory with --data.',
  });
}
