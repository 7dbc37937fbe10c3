import { setTimeout as sleep } from 'node:timers/promises';

/**
 * Calls `tick` in the background until the signal aborts: one call at a time, every `everyMs` if it keeps up. A tick
 * that throws is reported, and the next is still made, so a full disk or a broken edit does not end a simulation.
 */
export function pace(everyMs: number, signal: AbortSignal, tick: (now: number) => void | Promise<void>): void {
  void (async () => {
    let reported: string | undefined;
    for (let last = Date.now(); ;) {
      const wait = Math.min(everyMs, Math.max(0, last + everyMs - Date.now()));
      await sleep(wait, undefined, { signal }).catch(() => {});
      if (signal.aborted) return;
      last = Date.now();
      try {
        await tick(last);
        reported = undefined;
      } catch (error) {
        if (!signal.aborted && String(error) !== reported) console.error(`A simulator failed, and goes on. ${error}`);
        reported = String(error);
      }
    }
  })();
}
