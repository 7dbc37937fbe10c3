import type { Clock } from '../clock.ts';

/** A parent such as npm passes on the Ctrl-C that this process got already. */
const ECHO_MS = 1000;

/** Aborts on SIGINT or SIGTERM. A later signal ends the process at once, which loses nothing that was acknowledged. */
export function interruption(clock: Clock, others: NodeJS.Signals[] = []): AbortSignal {
  const controller = new AbortController();
  let first: number | undefined;
  const onSignal = (): void => {
    first ??= clock.now();
    controller.abort();
    // `process.exit` would wait for running queries.
    if (clock.now() - first > ECHO_MS) process.kill(process.pid, 'SIGKILL');
  };
  for (const signal of ['SIGINT', 'SIGTERM', ...others]) process.on(signal, onSignal);
  return controller.signal;
}

export function whenAborted(signal: AbortSignal): Promise<undefined> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve(undefined);
    signal.addEventListener('abort', () => resolve(undefined));
  });
}
