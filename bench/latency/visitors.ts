// Adds hits to the shop's log on a fixed schedule, so that a stall counts against every hit that it delays.
import { appendFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Traffic } from '../../examples/web/simulator/traffic.ts';
import { now } from './recorder.ts';

/** A hit from an address of its own, in a category that only probes have. */
export interface Probe {
  path: string;
  /** Its time in the log, which has whole seconds. */
  logged: number;
  due: number;
}

export const probeCategory = 'Probe';

export class Visitors {
  readonly probes: Probe[] = [];
  hits = 0;
  readonly #log: string;
  readonly #traffic: Traffic;
  readonly #writesPerSecond: number;

  constructor(log: string, usersPerSecond: number, writesPerSecond: number) {
    this.#log = log;
    this.#traffic = new Traffic(2, Date.now() - 300_000, () => usersPerSecond);
    this.#writesPerSecond = writesPerSecond;
    appendFileSync(log, this.#traffic.until(Date.now()).join(''));
  }

  /** Each write has the hits since the last, and a probe. It stops early once `until` settles. */
  async come(seconds: number, until?: Promise<unknown>): Promise<void> {
    const start = now();
    let writes = seconds * this.#writesPerSecond;
    const stop = (): void => {
      writes = 0;
    };
    until?.then(stop, stop);
    for (let write = 0; write < writes; write++) {
      // The odd factor keeps the writes from always meeting the server's own rhythms at the same point.
      const due = start + (write * 1000 * 0.987) / this.#writesPerSecond;
      await sleep(Math.max(0, due - now()));
      const lines = [...this.#traffic.until(due), this.#probe(due)];
      this.hits += lines.length;
      appendFileSync(this.#log, lines.join(''));
    }
  }

  #probe(due: number): string {
    const index = this.probes.length;
    const path = `/probe/${index}`;
    this.probes.push({ path, due, logged: Math.floor(due / 1000) * 1000 });
    const [, day, month, year, time] = new Date(due).toUTCString().split(' ');
    return `10.0.${index >> 8}.${index & 255} - - [${day}/${month}/${year}:${time} +0000] "GET ${path} HTTP/1.1" 200 1\n`;
  }
}
