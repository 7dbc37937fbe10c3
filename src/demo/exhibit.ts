import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Clock } from '../clock.ts';
import { type Ownership, reside } from '../control/owner.ts';
import { messageOf } from '../error.ts';
import type { Logger } from '../log.ts';
import type { Site } from '../server/site.ts';
import type { Example } from './examples.ts';
import type { Simulator } from './simulator.ts';

export interface Hall {
  site: Site;
  /** Holds a folder for each example. */
  data: string;
  /** For the simulators. */
  token: string;
  simulatorOf(example: Example): Promise<Simulator | undefined>;
  /** Aborts when the demo stops. */
  signal: AbortSignal;
  clock: Clock;
  log: Logger;
}

/** One example of the demo, from its start to its end. */
export interface Exhibit {
  /** Resolves to whether it runs, once it is served or has failed. */
  opened: Promise<boolean>;
  /** Resolves once its history is in, too. */
  filled: Promise<void>;
  /** Resolves once the views of its first dashboard have taken in that history. */
  warmed(): Promise<unknown>;
  close(): Promise<void>;
}

/**
 * Gives an example its place at once, and starts it after `turn` or at the first request for it. It reports a failure,
 * and never throws it.
 */
export function exhibit(example: Example, turn: Promise<unknown>, hall: Hall): Exhibit {
  const { name, directory, env } = example;
  const { site, clock } = hall;
  const log: Logger = {
    info: (message) => hall.log.info(`${name}: ${message}`),
    warn: (message) => hall.log.warn(`${name}: ${message}`),
    error: (message) => hall.log.error(`${name}: ${message}`),
  };
  const failed = new AbortController();
  const signal = AbortSignal.any([hall.signal, failed.signal]);
  let ownership: Ownership | undefined;
  let filled: Promise<void> | undefined;

  const { promise: requested, resolve: wanted } = Promise.withResolvers<void>();
  const opening = Promise.race([turn, requested]).then(async () => {
    signal.throwIfAborted();
    const folder = join(hall.data, example.folder, 'files');
    await mkdir(folder, { recursive: true });
    const simulation = await (await hall.simulatorOf(example))?.({ folder, env, signal });
    const data = join(hall.data, example.folder, 'data');
    ownership = await reside({ directory, data, env: { ...env, ...simulation?.env }, clock, log });
    await ownership.freshet.start();
    filled = simulation?.feed(`${site.origin}/${name}/`, hall.token).catch((error: unknown) => {
      if (!signal.aborted) log.error(`its simulator failed: ${messageOf(error)}`);
    });
    return { freshet: ownership.freshet, filled };
  });
  const opened = site.add(`/${name}/`, opening, wanted).then(
    () => true,
    async (error: unknown) => {
      if (!signal.aborted) log.error(`it did not start, and the demo goes on without it:\n${messageOf(error)}`);
      failed.abort();
      await close();
      return false;
    },
  );

  async function close(): Promise<void> {
    const closing = ownership?.close();
    ownership = undefined;
    await closing?.catch((error: unknown) => log.error(`it did not stop cleanly: ${messageOf(error)}`));
  }

  async function warmed(): Promise<unknown> {
    await opened.then(() => filled);
    const freshet = ownership?.freshet;
    const names = new Set(freshet?.dashboards().dashboards[0]?.panels.map(({ from }) => from));
    // What fails here, as a query without its parameters does, is the page's to show.
    return Promise.allSettled([...names].map((from) => freshet?.read(from, { limit: 1 })));
  }
  return { opened, filled: opened.then(() => filled), warmed, close: () => opened.then(close) };
}
