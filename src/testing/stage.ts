import { mkdir, mkdtemp, readdir, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Freshet, OpenOptions } from '../api.ts';
import { FreshetError } from '../error.ts';
import { readSqlFiles, type SourceFile } from '../project/files.ts';
import { renderDiagnostics } from '../project/render.ts';
import type { Environment } from '../project/secrets.ts';
import type { StepOf } from './format.ts';
import type { TestCase } from './read.ts';
import { Subscriber } from './subscriber.ts';
import { VirtualClock } from './virtual-clock.ts';

export type Open = (directory: string, options: OpenOptions) => Promise<Freshet>;

const INLINE_FILE = 'pipeline.sql';

/** One test's project, on a data directory and a clock of its own. It is never started, so no source or sink runs. */
export class Stage {
  readonly clock: VirtualClock;
  readonly subscribers = new Map<string, Subscriber>();
  readonly #open: Open;
  readonly #env: Environment;
  readonly #test: TestCase;
  #directory: string;
  #temporary: string | undefined;
  #files: SourceFile[] = [];
  #freshet: Freshet | undefined;

  constructor(directory: string, test: TestCase, open: Open, env: Environment) {
    this.clock = new VirtualClock(test.now);
    this.#directory = directory;
    this.#test = test;
    this.#open = open;
    this.#env = { ...env, ...test.env };
  }

  get freshet(): Freshet {
    return this.#freshet as Freshet;
  }

  async setUp(): Promise<void> {
    const { sql, steps } = this.#test;
    this.#temporary = await mkdtemp(join(tmpdir(), 'freshet-test-'));
    if (sql !== undefined || steps.some((step) => step.verb === 'edit')) {
      const files = sql === undefined ? await readSqlFiles(this.#directory) : [{ file: INLINE_FILE, source: sql }];
      await this.#moveTo(join(this.#temporary, 'project'));
      await this.#write(files);
    }
    await this.restart();
  }

  async restart(): Promise<void> {
    await this.#close();
    const options = { data: join(this.#temporary as string, 'data'), env: this.#env, clock: this.clock };
    this.#freshet = await this.#open(this.#directory, { ...options, mirrorsTakePushes: true });
    for (const [name, subscriber] of this.subscribers) await this.#attach(name, subscriber);
  }

  async subscribe(name: string, parameters: Record<string, string> | undefined): Promise<void> {
    const subscriber = new Subscriber(parameters);
    await this.#attach(name, subscriber);
    subscriber.takeChanges();
    this.subscribers.set(name, subscriber);
  }

  /** Applies an edit, or throws its mistakes and puts the files back. */
  async edit(edit: StepOf<'edit'>['edit']): Promise<void> {
    const before = this.#files;
    await this.#write(edited(before, edit));
    const mistakes = (await this.freshet.reload()).filter(({ severity }) => severity === 'error');
    if (mistakes.length === 0) return;
    await this.#write(before);
    throw new FreshetError('invalid', renderDiagnostics(mistakes));
  }

  async tearDown(): Promise<void> {
    try {
      await this.#close();
    } finally {
      if (this.#temporary) await rm(this.#temporary, { recursive: true, force: true });
    }
  }

  async #close(): Promise<void> {
    const freshet = this.#freshet;
    this.#freshet = undefined;
    await freshet?.close();
  }

  async #attach(name: string, subscriber: Subscriber): Promise<void> {
    await this.freshet.subscribe(name, { parameters: subscriber.parameters }, (event) => subscriber.receive(event));
  }

  /**
   * Goes on in a folder whose SQL may be changed. It links to the project's other files, such as suites, but
   * not to its dashboards, which show other SQL.
   */
  async #moveTo(copy: string): Promise<void> {
    await mkdir(copy);
    const others = (await readdir(this.#directory)).filter((entry) => !/^\.|\.sql$|^dashboards$/i.test(entry));
    for (const entry of others) await symlink(resolve(this.#directory, entry), join(copy, entry));
    this.#directory = copy;
  }

  async #write(files: SourceFile[]): Promise<void> {
    for (const { file } of this.#files) await rm(join(this.#directory, file));
    for (const { file, source } of files) await writeFile(join(this.#directory, file), source);
    this.#files = files;
  }
}

function edited(files: SourceFile[], edit: StepOf<'edit'>['edit']): SourceFile[] {
  if (typeof edit === 'string') return [{ file: INLINE_FILE, source: edit }];
  if ('add' in edit) return [...files, { file: `added-${files.length}.sql`, source: edit.add }];
  const count = files.reduce((sum, { source }) => sum + source.split(edit.replace).length - 1, 0);
  // Not a FreshetError, which the step's `error` could pass for a refusal.
  if (count !== 1) throw new Error(`the text to replace must stand in the SQL once, but it does ${count} times`);
  return files.map(({ file, source }) => ({ file, source: source.replace(edit.replace, () => edit.with) }));
}
