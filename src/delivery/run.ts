import type { Clock } from '../clock.ts';
import { pauseAfter } from '../connectors/pause.ts';
import type { Sink } from '../connectors/sink.ts';
import { messageOf } from '../error.ts';

export interface RunOptions {
  /** Resolves once the feed may have changed since the last sync began. */
  changed(): Promise<void>;
  signal: AbortSignal;
  clock: Clock;
  /** Called after each sync, with its error or undefined. */
  report(error: string | undefined): void;
}

/** Syncs at once, then after each change, until `signal` aborts. A sync that fails is repeated, ever more slowly. */
export async function runSink(sink: Sink, { changed, signal, clock, report }: RunOptions): Promise<void> {
  let failures = 0;
  while (!signal.aborted) {
    try {
      await sink.sync(signal);
    } catch (error) {
      if (signal.aborted) return;
      report(messageOf(error));
      await clock.sleep(pauseAfter(++failures), signal);
      continue;
    }
    report(undefined);
    failures = 0;
    const due = clock.now() + sink.paceMs;
    await unlessAborted(changed(), signal);
    const wait = Math.min(due - clock.now(), sink.paceMs);
    if (wait > 0) await clock.sleep(wait, signal);
  }
}

function unlessAborted(promise: Promise<void>, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const stop = (): void => resolve();
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop);
    promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', stop));
  });
}
