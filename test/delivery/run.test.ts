import { expect, test } from 'vitest';
import { runSink } from '../../src/delivery/sink.ts';

test('the loop backs off, keeps its pace, and ends while it waits for a change', async () => {
  const stop = new AbortController();
  const events = [];
  let now = 0;
  const clock = {
    now: () => now,
    async sleep(ms) {
      if (!stop.signal.aborted) now += ms;
    },
  };
  let syncs = 0;
  const sink = {
    paceMs: 2000,
    async sync() {
      if (syncs++ < 2) throw new Error('down');
    },
  };
  const waits = [500, 9000];
  async function changed() {
    if (waits.length === 0) return new Promise(() => stop.abort());
    now += waits.shift();
  }
  await runSink(sink, { changed, clock, signal: stop.signal, report: (error) => events.push([now, error]) });
  expect(events).toEqual([
    [0, 'down'],
    [250, 'down'],
    [750, undefined],
    [2750, undefined],
    [11750, undefined],
  ]);
});
