import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm, rmdir, stat } from 'node:fs/promises';
import { basename, dirname, join, posix } from 'node:path';
import { syncPath } from '../../storage/durable.ts';
import type { Move } from './catalog.ts';
import { escapeName } from './layout.ts';

/** The folder that readers see. A sink touches only the files that carry its name. */
export class LakeFolder {
  readonly #root: string;
  readonly #prefix: string;
  /** Inside the lake, so that a rename can publish. Spark skips it for its dot, and globs for its files' endings. */
  readonly staging: string;

  constructor(root: string, sinkName: string) {
    this.#root = root;
    this.#prefix = escapeName(sinkName.toLowerCase());
    this.staging = `.${this.#prefix}.staging`;
  }

  resolve(path: string): string {
    return join(this.#root, path);
  }

  fileName(serial: number): string {
    return `${this.#prefix}-${String(serial).padStart(6, '0')}.parquet`;
  }

  async clearStaging(): Promise<void> {
    await rm(this.resolve(this.staging), { recursive: true, force: true });
  }

  async makeFolder(folder: string): Promise<void> {
    const path = this.resolve(folder);
    const first = await mkdir(path, { recursive: true });
    if (!first) return;
    for (let made = path; made.length >= first.length; made = dirname(made)) await syncPath(dirname(made));
  }

  /** Makes the staged files survive a crash, so that the moves can be committed. */
  async flush(moves: Move[]): Promise<void> {
    const paths = new Set<string>();
    for (const { staged } of moves) {
      for (let path = staged ?? '.'; path !== '.'; path = posix.dirname(path)) paths.add(path);
    }
    for (const path of paths) await syncPath(this.resolve(path));
  }

  /** The moves have been flushed. */
  async apply(moves: Move[]): Promise<void> {
    for (const { staged, path } of moves) {
      if (!staged) await this.#remove(path);
      else if (existsSync(this.resolve(staged))) {
        await this.makeFolder(posix.dirname(path));
        await rename(this.resolve(staged), this.resolve(path));
        await syncPath(dirname(this.resolve(path)));
      }
    }
  }

  /** The size of each file that carries this sink's name, by path. */
  async list(folder = '', sizes = new Map<string, number>()): Promise<Map<string, number>> {
    for (const name of await readdir(this.resolve(folder))) {
      const path = folder + name;
      if (name === this.fileName(Number(/(\d+)\.parquet$/.exec(name)?.[1]))) {
        sizes.set(path, (await stat(this.resolve(path))).size);
      } else if (name.includes('=') && (await stat(this.resolve(path))).isDirectory()) {
        await this.list(`${path}/`, sizes);
      }
    }
    return sizes;
  }

  /** Hides a file from readers, and keeps it. */
  async setAside(path: string, now: number): Promise<void> {
    const from = this.resolve(path);
    const hidden = (number: number): string => join(dirname(from), `.${basename(from)}.${number}.superseded`);
    let number = now;
    while (existsSync(hidden(number))) number++;
    await rename(from, hidden(number));
  }

  async #remove(path: string): Promise<void> {
    if (!existsSync(this.resolve(path))) return;
    await rm(this.resolve(path));
    let folder = posix.dirname(path);
    for (; folder !== '.' && (await readdir(this.resolve(folder))).length === 0; folder = posix.dirname(folder)) {
      await rmdir(this.resolve(folder));
    }
    await syncPath(this.resolve(folder));
  }
}
