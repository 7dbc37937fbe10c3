import { type FSWatcher, watch } from 'node:fs';
import { basename, join } from 'node:path';
import { systemClock } from '../../clock.ts';
import { Wakeup } from '../wakeup.ts';

/** Tells what has changed in some folders. It may miss events, as on a network drive, so its user also polls. */
export class Watcher {
  readonly #watchers = new Map<string, FSWatcher>();
  readonly #wakeup = new Wakeup();
  readonly #matters: (path: string) => boolean;
  #written = new Set<string>();
  #renamed = false;

  /** `matters` says whether a write to a path is worth waking for. */
  constructor(matters: (path: string) => boolean) {
    this.#matters = matters;
  }

  /** Returns whether any folder is new, in which case a change may have been missed. */
  watch(folders: Set<string>): boolean {
    for (const folder of this.#watchers.keys()) if (!folders.has(folder)) this.#drop(folder);
    const before = this.#watchers.size;
    for (const folder of folders) if (!this.#watchers.has(folder)) this.#add(folder);
    return this.#watchers.size > before;
  }

  /** Waits for a change, for `ms` at most. `renamed` means that a file has come, gone or moved. */
  async changes(ms: number, signal: AbortSignal): Promise<{ written: Set<string>; renamed: boolean }> {
    await this.#wakeup.sleep(systemClock, ms, signal);
    const changes = { written: this.#written, renamed: this.#renamed };
    this.#written = new Set();
    this.#renamed = false;
    return changes;
  }

  close(): void {
    this.watch(new Set());
  }

  #add(folder: string): void {
    try {
      const watcher = watch(folder, (event, name) => {
        if (event === 'change' && name) {
          if (!this.#matters(join(folder, name))) return;
          this.#written.add(join(folder, name));
        } else {
          // The folder itself may have gone, and one made in its place needs a new watcher.
          if (name === basename(folder)) this.#drop(folder);
          this.#renamed = true;
        }
        this.#wakeup.wake();
      });
      this.#watchers.set(
        folder,
        watcher.on('error', () => this.#drop(folder)),
      );
    } catch {
      // The folder is not there yet, or the system has no watches left: polling covers both.
    }
  }

  #drop(folder: string): void {
    this.#watchers.get(folder)?.close();
    this.#watchers.delete(folder);
  }
}
