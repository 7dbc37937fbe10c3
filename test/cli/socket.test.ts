import { once } from 'node:events';
import { mkdirSync, readdirSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { socketPath } from '../../src/control/address.ts';
import { commandsOver } from '../../src/control/commands.ts';
import { dial } from '../../src/control/dial.ts';
import { listen } from '../../src/control/listen.ts';
import { FreshetError } from '../../src/error.ts';
import { folder } from './folder.ts';

const reach = (data) => commandsOver(async (call) => (await dial(data)).call(call));

test('carries bytes and errors whole, in a directory deeper than a socket address, for its owner only', async () => {
  const data = join(folder(), 'é'.repeat(60), 'd'.repeat(100));
  mkdirSync(data, { recursive: true });
  expect(await dial(data)).toBeUndefined();
  let received;
  const engine = {
    async push(_name, batch) {
      received = batch;
      return { accepted: 7 };
    },
    retry: () => Promise.reject(new FreshetError('not_found', 'no such stream', { hint: 'Try another.' })),
  };
  const stop = await listen(engine, data, 'resident');
  expect(statSync(join(data, 'control')).mode & 0o777).toBe(0o700);

  const bytes = Buffer.alloc(3_000_000, Buffer.from([10, 0, 255]));
  const batch = { format: 'csv', origin: 'a\nb', framing: { line: 3 } };
  expect(await reach(data).push('s', { ...batch, bytes })).toEqual({ accepted: 7 });
  expect(received).toMatchObject(batch);
  expect(bytes.equals(received.bytes)).toBe(true);
  await expect(reach(data).retry('s')).rejects.toMatchObject({ fault: 'not_found', hint: 'Try another.' });

  await stop();
  expect(readdirSync(data)).toEqual([]);
});

test('stores nothing of a call whose sender died, and answers a greeted caller while it stops', async () => {
  const data = folder();
  const pushed = [];
  const stop = await listen({ push: async (name) => pushed.push(name) }, data, 'passing');

  const dying = connect(socketPath(data));
  await once(dying, 'data');
  dying.end(`${JSON.stringify({ method: 'push', args: ['cut', {}], length: 100 })}\nhalf`);
  await once(dying, 'close');

  const line = await dial(data);
  const stopped = stop();
  expect(await dial(data)).toBeUndefined();
  await line.call({ method: 'push', args: ['whole', {}] });
  await stopped;
  expect(pushed).toEqual(['whole']);
});
