import type { Freshet, Listener, ReadOptions } from '../api.ts';
import type { Clock } from '../clock.ts';

/** Under the idle time-outs of common proxies. */
const KEEP_ALIVE_MS = 15_000;

/** Subscribes until `ended` aborts, which may be before the first snapshot. */
export async function follow(
  freshet: Pick<Freshet, 'subscribe'>,
  name: string,
  options: ReadOptions,
  ended: AbortSignal,
  listener: Listener,
): Promise<void> {
  const unsubscribe = await freshet.subscribe(name, options, (event) => (ended.aborted ? undefined : listener(event)));
  if (ended.aborted) unsubscribe();
  else ended.addEventListener('abort', () => unsubscribe());
}

export async function keepAlive(clock: Clock, ended: AbortSignal, beat: () => void): Promise<void> {
  while (!ended.aborted) {
    await clock.sleep(KEEP_ALIVE_MS, ended);
    if (!ended.aborted) beat();
  }
}
