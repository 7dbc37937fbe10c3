import { createHash } from 'node:crypto';
import { mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { FreshetError } from '../error.ts';
import { replaceFile, syncPath } from '../storage/durable.ts';

const formatVersion = 1;
const fileName = 'progress.json';

/** The one commit point of a sink's folder. Any other file there counts only while the progress names it. */
export class ProgressFile<Progress> {
  readonly directory: string;
  readonly #target: string;
  #saved = '';

  /** `target` says where the sink writes. It may hold secrets, so only its hash is kept. */
  constructor(directory: string, target: string) {
    this.directory = directory;
    this.#target = createHash('sha256').update(target).digest('hex');
  }

  /** Undefined for a new sink, or one that now writes somewhere else. */
  async load(): Promise<Progress | undefined> {
    if (await mkdir(this.directory, { recursive: true })) await syncPath(dirname(this.directory));
    if (!(await readdir(this.directory)).includes(fileName)) return undefined;
    const path = join(this.directory, fileName);
    this.#saved = await readFile(path, 'utf8');
    const { version, target, progress } = parse(path, this.#saved);
    if (version !== formatVersion) {
      throw new FreshetError('failed', `"${path}" has format version ${version}, not ${formatVersion}`, {
        hint: 'Use the version of Freshet that wrote it.',
      });
    }
    return target === this.#target ? (progress as Progress) : undefined;
  }

  /** The files in `named` must be on disk already. All others in the folder are deleted afterwards. */
  async save(progress: Progress, named: string[]): Promise<void> {
    const text = JSON.stringify({ version: formatVersion, target: this.#target, progress }, (_, value) =>
      value === Infinity || value === -Infinity ? { infinity: Math.sign(value) } : value,
    );
    if (text === this.#saved) return;
    this.#saved = '';
    await replaceFile(join(this.directory, fileName), text);
    this.#saved = text;
    await this.sweep(named);
  }

  async sweep(named: string[]): Promise<void> {
    const kept = new Set([fileName, ...named]);
    for (const entry of await readdir(this.directory)) {
      if (!kept.has(entry)) await rm(join(this.directory, entry), { recursive: true, force: true });
    }
  }
}

function parse(path: string, text: string): { version: number; target: string; progress: unknown } {
  try {
    return JSON.parse(text, (_, value) => (value?.infinity ? value.infinity * Infinity : value));
  } catch (cause) {
    throw new FreshetError('failed', `"${path}" is damaged`, {
      hint: 'Restore it from a backup, or delete its folder to start the sink afresh.',
      cause,
    });
  }
}
