import { randomBytes, randomUUID } from 'node:crypto';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { FreshetError } from '../error.ts';
import { syncPath } from './durable.ts';
import { Leases } from './leases.ts';
import { filesOf, formatVersion, type Manifest, readManifest, writeManifest } from './manifest.ts';

const dataFolders = ['history', 'frozen', 'log', 'keys'];

/** A data directory: its manifest, and the files that the manifest names. */
export class Store {
  readonly directory: string;
  readonly leases = new Leases();
  #manifest: Manifest;
  #removals: Promise<unknown> = Promise.resolve();

  private constructor(directory: string, manifest: Manifest) {
    this.directory = directory;
    this.#manifest = manifest;
  }

  /** The caller holds the directory's lock. */
  static async open(directory: string): Promise<Store> {
    const stored = await readManifest(directory);
    const store = new Store(
      directory,
      stored ?? { format: formatVersion, id: randomUUID(), log: 1, inputs: {}, frozen: {} },
    );
    const unnamed = await store.#unnamedFiles();
    if (!stored && unnamed.length > 0) {
      throw new FreshetError('failed', `"${directory}" holds data but no manifest.json`, {
        hint: 'Restore that file from a backup, or use an empty directory.',
      });
    }
    // They are what a crash left of a commit that never happened, or of one that made them obsolete.
    await Promise.all(unnamed.map((path) => rm(store.path(path))));
    await rm(store.path('scratch'), { recursive: true, force: true });
    for (const folder of ['log', 'scratch']) await mkdir(store.path(folder), { recursive: true });
    if (!stored) await syncPath(dirname(directory));
    return store;
  }

  get manifest(): Manifest {
    return this.#manifest;
  }

  path(...parts: string[]): string {
    return join(this.directory, ...parts);
  }

  logPath(segment = this.#manifest.log): string {
    return this.path(logName(segment));
  }

  /** A name for a new file of a relation, relative to the directory. */
  async newFile(folder: 'history' | 'frozen', relation: string, first: number): Promise<string> {
    const parent = join(folder, folderName(relation));
    if (await mkdir(this.path(parent), { recursive: true })) {
      await Promise.all([syncPath(this.path(folder)), syncPath(this.directory)]);
    }
    return join(parent, `${uniqueName(first)}.parquet`);
  }

  async newKeysFile(time: number): Promise<string> {
    if (await mkdir(this.path('keys'), { recursive: true })) await syncPath(this.directory);
    return join('keys', `${uniqueName(time)}.jsonl`);
  }

  /** Makes `next` the truth. `switchOver` runs at that moment; files that it drops go once their readers end. */
  async commit(next: Manifest, switchOver: () => void): Promise<void> {
    await writeManifest(this.directory, next);
    const kept = new Set(namedIn(next));
    const dropped = namedIn(this.#manifest).filter((path) => !kept.has(path));
    this.#manifest = next;
    switchOver();
    this.retire(() => Promise.all(dropped.map((path) => rm(this.path(path), { force: true }))));
  }

  /** Runs a removal after the current readers. One that fails leaves a file that the next start removes. */
  retire(remove: () => Promise<unknown>): void {
    const ended = this.leases.ended();
    this.#removals = this.#removals
      .then(() => ended)
      .then(remove)
      .catch(() => {});
  }

  async removed(): Promise<void> {
    await this.#removals;
  }

  /** Removes what failed writes have left. Nothing may be writing. */
  async sweep(): Promise<void> {
    await this.removed();
    await Promise.all((await this.#unnamedFiles()).map((path) => rm(this.path(path))));
  }

  async #unnamedFiles(): Promise<string[]> {
    const named = new Set(namedIn(this.#manifest));
    const listings = dataFolders.map((folder) =>
      readdir(this.path(folder), { recursive: true, withFileTypes: true }).catch(() => []),
    );
    return (await Promise.all(listings))
      .flat()
      .filter((entry) => entry.isFile() && /^(tmp_)?\d+(-[0-9a-f]{8}\.(parquet|jsonl)|\.log)(\.tmp)?$/.test(entry.name))
      .map((entry) => relative(this.directory, join(entry.parentPath, entry.name)))
      .filter((path) => !named.has(path));
  }
}

const uniqueName = (order: number): string => `${String(order).padStart(15, '0')}-${randomBytes(4).toString('hex')}`;

const logName = (segment: number): string => join('log', `${String(segment).padStart(10, '0')}.log`);

const namedIn = (manifest: Manifest): string[] => [...filesOf(manifest), logName(manifest.log)];

/** A relation's name as a folder's, whatever it holds. */
export function folderName(name: string): string {
  return name.toLowerCase().replace(/^\.|[^a-z0-9_.-]/gu, (text) => `%${Buffer.from(text).toString('hex')}`);
}
