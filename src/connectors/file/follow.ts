import { dirname } from 'node:path';
import { systemClock } from '../../clock.ts';
import { FreshetError } from '../../error.ts';
import type { Outbox } from '../outbox.ts';
import type { Source, SourceContext } from '../source-connector.ts';
import { Chunker } from './chunks.ts';
import { type Listed, Pattern } from './listing.ts';
import { quietMs, unreadBatches } from './reader.ts';
import { Tracker } from './tracker.ts';
import { type Visit, Visits } from './visits.ts';
import { Watcher } from './watcher.ts';

/** Reads the files that a path matches, oldest first, and follows them. */
export class FileFollower implements Source {
  readonly #context: SourceContext;
  readonly #pattern: Pattern;
  readonly #chunker = new Chunker();
  readonly #visits = new Visits();
  /** The last deliveries, to tell whose batch it was that failed. */
  #sent: { position: unknown; visit: Visit }[] = [];

  constructor(path: string, context: SourceContext) {
    this.#context = context;
    this.#pattern = new Pattern(path, context);
  }

  async read(outbox: Outbox): Promise<void> {
    for (;;) {
      const tracker = new Tracker(this.#pattern, outbox.stored);
      this.#visits.retain(({ problem }) => problem !== undefined);
      this.#sent = [];
      try {
        await (this.#context.once ? this.#readOnce(tracker, outbox) : this.#follow(tracker, outbox));
        break;
      } catch (error) {
        const visit = this.#sent[this.#sent.findIndex(({ position }) => position === outbox.stored) + 1]?.visit;
        const unreadable = error instanceof FreshetError && ['invalid', 'too_large'].includes(error.fault);
        if (!visit || !unreadable) throw error;
        this.#visits.fail(visit, this.#pattern.blame(visit.file.path, error));
      }
    }
    const problem = this.#context.once && this.#problem();
    if (problem) throw problem;
  }

  async #readOnce(tracker: Tracker, outbox: Outbox): Promise<void> {
    await tracker.refresh();
    if (tracker.files.size === 0) throw this.#pattern.noMatch();
    await this.#pass(tracker, outbox, () => true);
    // A last line without a newline is read only if its file has stopped growing, which takes a moment to see.
    const waiting = this.#visits.all.filter(({ again, problem }) => again !== undefined && !problem);
    if (waiting.length > 0) {
      const until = Math.max(...waiting.map(({ again = 0 }) => again));
      await systemClock.sleep(Math.max(0, until - systemClock.now()) + 5, this.#context.signal);
      await tracker.refresh();
      await this.#pass(tracker, outbox, (file) => waiting.some((visit) => visit.file.id === file.id));
    }
    this.#context.report({ caughtUp: true });
  }

  async #follow(tracker: Tracker, outbox: Outbox): Promise<void> {
    const { signal, report } = this.#context;
    const watcher = new Watcher((path) => tracker.files.has(path));
    let written: Set<string> | undefined;
    let nextListing = 0;
    let listingMs = 0;
    try {
      while (!signal.aborted) {
        const began = systemClock.now();
        await tracker.refresh(written);
        if (!written) {
          // Listing thousands of files takes a while, and is then done less often.
          listingMs = Math.min(systemClock.now() - began, quietMs);
          const folders = new Set([this.#pattern.base, ...[...tracker.files.keys()].map((path) => dirname(path))]);
          nextListing = watcher.watch(folders) ? began : began + Math.max(quietMs, listingMs * 20);
        }
        await this.#pass(tracker, outbox, () => true);
        const problem = tracker.files.size === 0 ? this.#pattern.noMatch() : this.#problem();
        report({ caughtUp: true, error: problem });
        for (const { again = Infinity } of this.#visits.all) nextListing = Math.min(nextListing, again + 1);
        const changes = await watcher.changes(Math.max(0, nextListing - systemClock.now()), signal);
        if (changes.renamed) nextListing = Math.min(nextListing, began + listingMs * 3);
        written = systemClock.now() >= nextListing ? undefined : changes.written;
        if (!written && changes.written.size === 0) this.#chunker.release();
      }
    } finally {
      watcher.close();
    }
  }

  /** Visits each file that is due, and waits until what it sent is stored. */
  async #pass(tracker: Tracker, outbox: Outbox, wanted: (file: Listed) => boolean): Promise<void> {
    const context = this.#context;
    const reader = { context, pattern: this.#pattern, tracker, chunker: this.#chunker };
    const files = new Map([...tracker.files.values()].map((file) => [file.id, file]));
    this.#visits.retain(({ file }) => files.has(file.id));
    const due = [...files.values()].filter((file) => wanted(file) && this.#visits.isDue(file)).sort(oldestFirst);
    const visits = due.map((file) => this.#visits.begin(file));
    for (const visit of visits) {
      if (context.signal.aborted) break;
      let sending = false;
      try {
        for await (const batch of unreadBatches(reader, visit)) {
          const position = tracker.ledger;
          this.#sent = [...this.#sent.slice(-2), { position, visit }];
          this.#reportProgress(tracker, { caughtUp: false });
          sending = true;
          await outbox.send(batch, position);
          sending = false;
          if (context.signal.aborted) break;
        }
      } catch (error) {
        if (sending) throw error;
        this.#visits.fail(visit, this.#pattern.blame(visit.file.path, error));
      }
      if (visit.dismissed) tracker.dismiss(visit.file);
    }
    this.#visits.retain(({ dismissed }) => !dismissed);
    await outbox.flush();
    if (visits.length > 0) this.#reportProgress(tracker, {});
  }

  #reportProgress(tracker: Tracker, status: { caughtUp?: boolean }): void {
    const visits = this.#visits.all.filter(({ file }) => tracker.files.has(file.path));
    const bytesRead = visits.reduce((sum, { read }) => sum + read, 0);
    const bytesTotal = visits.reduce((sum, { file }) => sum + file.size, 0);
    this.#context.report({ ...status, bytesRead, bytesTotal });
  }

  #problem(): FreshetError | undefined {
    const [first, ...others] = this.#visits.all.flatMap(({ problem }) => problem?.error ?? []);
    if (!first || others.length === 0) return first;
    return new FreshetError(first.fault, `${first.message} (and ${others.length} more)`, { hint: first.hint });
  }
}

function oldestFirst(a: Listed, b: Listed): number {
  return a.modified - b.modified || a.path.localeCompare(b.path, 'en', { numeric: true });
}
