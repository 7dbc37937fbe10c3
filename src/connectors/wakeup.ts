import type { Clock } from '../clock.ts';

/** Lets a loop sleep until there is work. A call of `wake` while it is busy ends its next sleep at once. */
export class Wakeup {
  #woken = false;
  #sleep: AbortController | undefined;

  wake(): void {
    if (this.#woken) return;
    this.#woken = true;
    this.#sleep?.abort(null);
  }

  async sleep(clock: Clock, ms: number, signal: AbortSignal): Promise<void> {
    if (!this.#woken && !signal.aborted) {
      const wake = (): void => this.wake();
      signal.addEventListener('abort', wake);
      this.#sleep = new AbortController();
      await clock.sleep(ms, this.#sleep.signal);
      signal.removeEventListener('abort', wake);
    }
    this.#woken = false;
    this.#sleep = undefined;
  }
}
