import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { FreshetError } from '../../src/error.ts';
import { call, events, live, post } from './clients.ts';
import { serveScripted } from './stand-in.ts';

const MiB = 2 ** 20;
const eventually = (check) => vi.waitFor(check, { timeout: 20_000, interval: 5 });

function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

/** Sends changes until the listener holds one back, and gives that promise. */
async function fill(listener) {
  const change = { event: 'change', json: JSON.stringify('x'.repeat(MiB)) };
  for (let sent = 0; sent < 100; sent++) {
    const written = Promise.resolve(listener(change)).then(() => true);
    if (!(await Promise.race([written, setTimeout(100, false)]))) return { written };
  }
  throw new Error('100 MiB were taken for a reader that reads nothing');
}

test('a busy engine gives 429 with Retry-After', async () => {
  const { url } = await serveScripted({ push: () => Promise.reject(new FreshetError('busy', 'too many rows wait')) });
  const { headers, json } = await post(`${url}/api/v1/streams/a`, '{}');
  expect(json).toEqual({ title: 'Too Many Requests', status: 429, detail: 'too many rows wait' });
  expect(headers).toMatchObject({ 'retry-after': '1', 'content-type': 'application/problem+json; charset=utf-8' });
});

test('bodies reach the engine untouched up to the limit, which holds for gzip too', async () => {
  const { url, pushed } = await serveScripted();
  const stream = `${url}/api/v1/streams/a`;
  const gzip = { 'content-encoding': 'gzip' };
  const bytes = Buffer.from([0xef, 0xbb, 0xbf, 0xff, 0x00, 0x0d, 0x0a]);
  await post(stream, bytes, 'application/json');
  await post(stream, gzipSync(bytes), 'text/csv', gzip);
  expect(pushed).toMatchObject([
    { bytes, format: 'json' },
    { bytes, format: 'csv' },
  ]);

  const member = gzipSync(Buffer.alloc(MiB));
  expect((await post(stream, Buffer.concat(Array(64).fill(member)), 'text/csv', gzip)).status).toBe(200);
  const tooLarge = { status: 413, detail: 'the body holds more than 64 MiB' };
  expect((await post(stream, Buffer.concat(Array(65).fill(member)), 'text/csv', gzip)).json).toMatchObject(tooLarge);
  const plain = await fetch(stream, { method: 'POST', body: Buffer.alloc(64 * MiB + 1) });
  expect(await plain.json()).toMatchObject(tooLarge);
  expect((await post(stream, member.subarray(0, 100), 'text/csv', gzip)).json.detail).toMatch('not valid gzip');
  expect(pushed).toHaveLength(3);
});

test('a request that offers HTTP/2, as from Java, is served as any other', async () => {
  const { url, pushed } = await serveScripted();
  const offer = { connection: 'Upgrade, HTTP2-Settings', upgrade: 'h2c', 'http2-settings': 'AAEAAEAA' };
  expect((await post(`${url}/api/v1/streams/a`, '{"n":1}', 'application/json', offer)).status).toBe(200);
  expect(String(pushed[0].bytes)).toBe('{"n":1}');
});

test('an event stream holds changes back for a slow reader, and ends its subscription with the reader', async () => {
  const { url, listeners } = await serveScripted();
  const { response } = await events(`${url}/api/v1/views/a`);
  const { written } = await fill([...listeners][0]);
  response.resume();
  expect(await written).toBe(true);

  response.pause();
  const stuck = await fill([...listeners][0]);
  response.destroy();
  await stuck.written;
  await eventually(() => expect(listeners.size).toBe(0));
});

test('a WebSocket holds changes back for a slow reader, and ends its subscriptions with the reader', async () => {
  const { url, listeners } = await serveScripted();
  const { socket, send, next } = await live(url);
  send({ id: 1, subscribe: 'a' });
  await next();
  socket.pause();
  const { written } = await fill([...listeners][0]);
  socket.resume();
  expect(await written).toBe(true);

  socket.pause();
  const stuck = await fill([...listeners][0]);
  socket.terminate();
  await stuck.written;
  await eventually(() => expect(listeners.size).toBe(0));
});

test('quiet subscriptions get keep-alives, and a peer that answers none is dropped', async () => {
  const { url, clock } = await serveScripted();
  const stream = await events(`${url}/api/v1/views/a`);
  expect(await stream.next()).toEqual({ event: 'snapshot', data: { rows: [] } });
  const { socket } = await live(url, { autoPong: false });
  for (let beat = 0; beat < 4; beat++) {
    const pinged = once(socket, 'ping');
    clock.advance(15_000);
    await pinged;
    expect(await stream.next()).toEqual({});
  }
  clock.advance(15_000);
  await once(socket, 'close');
});

test('a subscription that ends before its first snapshot sends nothing and is let go', async () => {
  const { open, opened } = gate();
  const { url, engine, listeners } = await serveScripted();
  const { subscribe } = engine;
  engine.subscribe = async (name, ...rest) => {
    if (name === 'slow') await opened;
    return subscribe(name, ...rest);
  };
  const { send, next } = await live(url);
  send({ id: 1, subscribe: 'slow' });
  send({ id: 1, unsubscribe: true });
  send({ id: 2, subscribe: 'quick' });
  expect((await next()).id).toBe(2);
  open();
  send({ id: 2, subscribe: 'quick' });
  expect((await next()).id).toBe(2);
  expect(listeners.size).toBe(1);
});

test('a WebSocket carries 1,000 subscriptions and refuses the next', async () => {
  const { url } = await serveScripted();
  const { send, next } = await live(url);
  for (let id = 0; id < 1000; id++) send({ id, subscribe: 'a' });
  for (let id = 0; id < 1000; id++) expect(await next()).toMatchObject({ id, event: 'snapshot' });
  send({ id: 1000, subscribe: 'a' });
  expect(await next()).toMatchObject({ id: 1000, event: 'error', data: { status: 413 } });
});

test('stopping answers the write in progress, refuses new ones and drops subscribers', async () => {
  const [entered, stored] = [gate(), gate()];
  const { url, close, listeners } = await serveScripted({
    async push() {
      entered.open();
      await stored.opened;
      return { accepted: 1 };
    },
  });
  await events(`${url}/api/v1/views/a`);
  const { socket } = await live(url);
  const goodbye = once(socket, 'close');
  const write = post(`${url}/api/v1/streams/a`, '{}');
  await entered.opened;

  const closed = close();
  expect((await post(`${url}/api/v1/streams/a`, '{}')).status).toBe(503);
  stored.open();
  expect((await write).json).toEqual({ accepted: 1 });
  await closed;
  expect((await goodbye)[0]).toBe(1001);
  await eventually(() => expect(listeners.size).toBe(0));
  await expect(call(`${url}/healthz`)).rejects.toThrow('ECONNREFUSED');
});
