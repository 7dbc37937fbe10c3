import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { glob } from 'tinyglobby';
import { systemClock } from '../../clock.ts';
import { FreshetError } from '../../error.ts';
import { formatOfPath } from '../../formats/format-of.ts';
import type { Format } from '../../formats/options.ts';
import { digest } from '../digest.ts';
import type { SourceContext } from '../source-connector.ts';

/** A file as it was when it was last looked at. */
export interface Listed {
  path: string;
  /** Survives a rename. The time of birth tells a new file from a deleted one whose inode it took. */
  id: string;
  size: number;
  modified: number;
  /** Changes when the file does. */
  stamp: string;
  /** The system's time when it was looked at. */
  seen: number;
}

export async function look(path: string): Promise<Listed | undefined> {
  const stats = await stat(path, { bigint: true }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT' && error.code !== 'ENOTDIR') throw error;
  });
  if (!stats?.isFile()) return undefined;
  const id = `${stats.ino}.${(stats.birthtimeNs / 1000n).toString(36)}`;
  const modified = Number(stats.mtimeNs / 1000n) / 1000;
  const stamp = digest(`${id} ${stats.size} ${stats.mtimeNs}`);
  return { path, id, size: Number(stats.size), modified, stamp, seen: systemClock.now() };
}

export async function lookAtAll(paths: Iterable<string>): Promise<Listed[]> {
  return (await Promise.all([...paths].map(look))).filter((file) => file !== undefined);
}

/** The `path` option: which files it means, and what to call them. */
export class Pattern {
  readonly text: string;
  /** The folder above the first wildcard. */
  readonly base: string;
  readonly #glob: string | undefined;
  readonly #context: SourceContext;

  constructor(text: string, context: SourceContext) {
    this.text = text;
    this.#context = context;
    const parts = text.split('/');
    const wild = parts.findIndex((part) => /[*?]|\[.+\]|\{.*,.*\}/.test(part));
    this.base = wild < 0 ? dirname(this.literal) : resolve(context.directory, [...parts.slice(0, wild), '.'].join('/'));
    this.#glob = wild < 0 ? undefined : parts.slice(wild).join('/').replace(/[()]/g, '\\$&');
  }

  get literal(): string {
    return resolve(this.#context.directory, this.text);
  }

  async matches(): Promise<string[]> {
    const found = this.#glob ? await glob(this.#glob, { cwd: this.base, expandDirectories: false }) : [];
    return [this.literal, ...found.map((name) => join(this.base, name))];
  }

  /** Every file in the folders of the matches, which is where rotation leaves its copies. */
  async neighbours(matches: Iterable<string>): Promise<Listed[]> {
    const folders = new Set([this.base, ...[...matches].map((path) => dirname(path))]);
    const files: Listed[] = [];
    for (const folder of folders) {
      const names = await readdir(folder).catch(() => []);
      const found = await Promise.all(names.map((name) => look(join(folder, name)).catch(() => undefined)));
      for (const file of found) if (file) files.push(file);
    }
    return files;
  }

  /** A path that stays the same when the project moves. */
  local(path: string): string {
    return relative(this.#context.directory, path);
  }

  /** What rejects and errors call a file. A folder that came from the environment is left out. */
  nameOf(path: string): string {
    const { redact } = this.#context;
    if (redact(this.text) !== this.text) return redact(basename(path));
    return this.local(path).startsWith('..') ? path : this.local(path);
  }

  formatOf(path: string): Format {
    const format = this.#context.schema.options.format ?? formatOfPath(path) ?? formatOfPath(this.text);
    if (format) return format;
    throw new FreshetError('invalid', 'its ending does not tell its format', {
      hint: "Set 'format' to json, csv, parquet, access_log, logfmt or text.",
    });
  }

  noMatch(): FreshetError {
    return new FreshetError('not_found', `No file matches '${this.text}'`, {
      hint: "A relative path starts at the project's folder. For the files in a folder, end it with '/*'.",
    });
  }

  /** Names the file that an error is about. The system's own message is not used, since it has the whole path. */
  blame(path: string, error: unknown): FreshetError {
    const cannot = `Cannot read '${this.nameOf(path)}'`;
    if (error instanceof FreshetError) {
      return new FreshetError(error.fault, `${cannot}: ${error.message}`, { hint: error.hint });
    }
    const { code, message } = error as NodeJS.ErrnoException;
    if (code?.startsWith('Z_')) return new FreshetError('invalid', `${cannot} as gzip: ${message}`);
    return new FreshetError('failed', `${cannot}: ${message.replace(/, \w+ '.*/s, '')}`);
  }
}
