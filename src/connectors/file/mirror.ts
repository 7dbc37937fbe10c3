import { open } from 'node:fs/promises';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { systemClock } from '../../clock.ts';
import { FreshetError } from '../../error.ts';
import { digest } from '../digest.ts';
import type { Outbox } from '../outbox.ts';
import type { Source, SourceContext } from '../source-connector.ts';
import { isCompressed } from './content.ts';
import { type Listed, look, Pattern } from './listing.ts';
import { quietMs } from './reader.ts';
import { Watcher } from './watcher.ts';

/** Half a file would drop the keys of the other half, so a file must have stood still for this long. */
const stillMs = 250;

/** Delivers one file whole, each time that it changes. */
export class FileMirror implements Source {
  readonly #context: SourceContext;
  readonly #pattern: Pattern;

  constructor(path: string, context: SourceContext) {
    this.#context = context;
    this.#pattern = new Pattern(path, context);
  }

  async read(outbox: Outbox): Promise<void> {
    const { once, signal, report } = this.#context;
    const path = this.#pattern.literal;
    const watcher = new Watcher((written) => written === path);
    let handled: string | undefined;
    try {
      while (!signal.aborted) {
        if (!once) watcher.watch(new Set([this.#pattern.base]));
        const file = await look(path);
        try {
          if (!file) throw this.#pattern.noMatch();
          if (file.stamp !== handled) {
            handled = file.stamp;
            if (!(await this.#deliver(file, outbox))) {
              handled = undefined;
              continue;
            }
            report({ caughtUp: true, bytesRead: file.size, bytesTotal: file.size, error: undefined });
          }
        } catch (error) {
          const blamed = file ? this.#pattern.blame(path, error) : this.#pattern.noMatch();
          if (once || blamed.fault === 'failed' || blamed.fault === 'busy') throw blamed;
          if (!file) handled = undefined;
          report({ caughtUp: true, error: blamed });
        }
        if (once) return;
        await watcher.changes(quietMs, signal);
      }
    } finally {
      watcher.close();
    }
  }

  /** Resolves to false if the file changed meanwhile. */
  async #deliver(file: Listed, outbox: Outbox): Promise<boolean> {
    const { schema, signal } = this.#context;
    const format = this.#pattern.formatOf(file.path);
    const stored = await readWhenStill(file, signal);
    if (!stored) return false;
    const bytes = isCompressed(file.path) ? await promisify(gunzip)(stored) : stored;
    if (bytes.length === 0) throw new FreshetError('invalid', 'it is empty, so the table stays as it is');
    // After an edit of the table, the same bytes may give other rows.
    const position = digest(JSON.stringify(schema) + digest(bytes));
    const origin = this.#pattern.nameOf(file.path);
    if (position !== outbox.stored) await outbox.store({ bytes, format, origin }, position);
    return true;
  }
}

/** It holds the file open, so that a newer one that is renamed over it does not count as a change. */
async function readWhenStill(file: Listed, signal: AbortSignal): Promise<Buffer | undefined> {
  const handle = await open(file.path);
  try {
    const before = await handle.stat();
    await systemClock.sleep(Math.max(0, stillMs - Math.max(0, systemClock.now() - before.mtimeMs)), signal);
    const bytes = await handle.readFile();
    const after = await handle.stat();
    return !signal.aborted && after.mtimeMs === before.mtimeMs && after.size === before.size ? bytes : undefined;
  } finally {
    await handle.close();
  }
}
