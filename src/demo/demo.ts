import { randomUUID } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openSite, type SiteOptions } from '../server/site.ts';
import type { Example } from './examples.ts';
import { type Exhibit, exhibit, type Hall } from './exhibit.ts';

export interface DemoOptions extends SiteOptions, Pick<Hall, 'simulatorOf'> {
  /** Without it, the data is temporary. */
  data?: string;
}

export interface Demo {
  url: string;
  /** Resolves to how many examples run, once those have their history. */
  ready: Promise<number>;
  close(): Promise<void>;
}

/** What a browser gets to draw the first page. */
const drawingMs = 1500;

/** Resolves as soon as the port listens. Requests then wait for their example. */
export async function startDemo(examples: Example[], options: DemoOptions): Promise<Demo> {
  const data = options.data ?? (await mkdtemp(join(tmpdir(), 'freshet-demo-')));
  const tidy = async (): Promise<void> => {
    if (options.data === undefined) await rm(data, { recursive: true, force: true, maxRetries: 3 });
  };
  // Where tokens are required, the simulators need one too.
  const token = randomUUID();
  const access = options.access?.tokens.length
    ? { ...options.access, tokens: [...options.access.tokens, { role: 'admin' as const, secret: token }] }
    : options.access;
  const site = await openSite({ ...options, access }).catch(async (error: unknown) => {
    await tidy();
    throw error;
  });
  const stop = new AbortController();
  const hall = { ...options, site, data, token, signal: stop.signal };
  const exhibits: Exhibit[] = [];
  let turn: Promise<unknown> | undefined;
  for (const example of examples) {
    const placed = exhibit(example, turn ?? Promise.resolve(), hall);
    exhibits.push(placed);
    // The first is what the user opens, so it has the processor to itself until its page is drawn.
    turn ??= placed.warmed().then(() => options.clock.sleep(drawingMs, stop.signal));
  }

  const runs = exhibits.map(({ opened, filled }) => filled.then(() => opened));
  return {
    url: site.origin,
    ready: Promise.all(runs).then((each) => each.filter(Boolean).length),
    async close() {
      stop.abort();
      try {
        await site.close();
        await Promise.all(exhibits.map(({ close }) => close()));
      } finally {
        await tidy();
      }
    },
  };
}
