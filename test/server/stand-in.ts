import { onTestFinished } from 'vitest';
import { silentLogger } from '../../src/log.ts';
import { serve } from '../../src/server/serve.ts';
import { VirtualClock } from '../../src/testing/virtual-clock.ts';
import { folder } from '../cli/folder.ts';

/** The real server over a scripted engine, for what a real one cannot be made to do on cue. */
export async function serveScripted(overrides = {}) {
  const clock = new VirtualClock();
  const listeners = new Set();
  const pushed = [];
  const engine = {
    describe: () => ({ relations: [] }),
    dashboards: () => ({ dashboards: [] }),
    read: async () => ({ columns: [], json: '[]' }),
    async push(_name, batch) {
      pushed.push(batch);
      return { accepted: 1, rejected: 0, errors: [] };
    },
    async subscribe(_name, _options, listener) {
      listeners.add(listener);
      await listener({ event: 'snapshot', json: '{"rows":\n[]}' });
      return () => listeners.delete(listener);
    },
    ...overrides,
  };
  const page = folder({ 'index.html': '<title>page</title>' });
  const server = await serve(engine, { host: '127.0.0.1', port: 0, page, clock, log: silentLogger });
  onTestFinished(() => server.close());
  return { ...server, engine, clock, listeners, pushed };
}
