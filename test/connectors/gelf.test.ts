import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { deflateSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { FreshetError } from '../../src/error.ts';
import { VirtualClock } from '../../src/testing/virtual-clock.ts';
import { Host, until } from './host.ts';
import { freePort, sendTcp, sendUdp } from './peers.ts';

async function listening(protocol, settings = {}) {
  const port = await freePort(protocol);
  const host = new Host('gelf', { port, protocol }, settings);
  await host.start();
  return { host, port };
}

function chunks(id, message, count) {
  const size = Math.ceil(message.length / count);
  return Array.from({ length: count }, (_, number) =>
    Buffer.from([
      0x1e,
      0x0f,
      ...Array(8).fill(id),
      number,
      count,
      ...message.subarray(number * size, (number + 1) * size),
    ]),
  );
}

const message = (n) => Buffer.from(`{"short_message":"é ${n}","_n":${n}}`);

test('UDP takes plain, gzip and zlib messages, and chunks in any order', async () => {
  const { host, port } = await listening('udp');
  const [a, b] = [chunks(1, gzipSync(message(4)), 3), chunks(2, message(5), 2)];
  await sendUdp(port, [message(1), gzipSync(message(2)), deflateSync(message(3)), a[2], b[1], a[0], a[0], a[1], b[0]]);
  await host.has([1, 2, 3, 4, 5]);
  expect(host.rows[4]).toEqual({ short_message: 'é 5', n: 5 });
});

test('unfinished, corrupt and oversized messages are counted as lost', async () => {
  const clock = new VirtualClock();
  const { host, port } = await listening('udp', { clock });
  const tooMany = chunks(2, message(0), 129)[0];
  const bad = [gzipSync(message(0)).subarray(0, 20), gzipSync(Buffer.alloc(9 << 20, ' ')), tooMany];
  await sendUdp(port, [chunks(1, message(0), 2)[0], ...bad, message(1)]);
  await host.has([1]);
  await until(() => expect(host.status).toMatchObject({ lost: 3, caughtUp: true }));
  await until(() => expect(clock.sleeping).toBe(1));
  clock.advance(5001);
  await until(() => expect(host.status.lost).toBe(4));
});

test('additional fields fill columns, but never displace a standard field or change a text', async () => {
  const columns = {
    uuid: 'VARCHAR',
    host: 'VARCHAR',
    loggername: 'VARCHAR',
    _tag: 'VARCHAR',
    timestamp: 'TIMESTAMPTZ',
  };
  const { host, port } = await listening('udp', { columns, clock: new VirtualClock(5000) });
  const text = '{"_uuid": 1, "timestamp": 2}';
  const fields = { host: 'a', _host: 'b', _tag: 't', short_message: text };
  const pretty = JSON.stringify({ _uuid: 'u', ...fields, _LoggerName: 'l' }, null, '\t');
  await sendUdp(port, [pretty, '{"timestamp":"1.5"}\0']);
  await until(() =>
    expect(host.rows).toEqual([{ timestamp: 5, uuid: 'u', ...fields, LoggerName: 'l' }, { timestamp: '1.5' }]),
  );
});

test('TCP splits at zeros wherever packets end, skips an oversized message, and takes an unterminated last one', async () => {
  const { host, port } = await listening('tcp');
  const bytes = [...Buffer.from(`${message(1)}\n\0\0${message(2)}\0`)].map((byte) => Buffer.of(byte));
  await sendTcp(port, [...bytes, Buffer.alloc(9 << 20, 'x'), `\0${message(3)}\0`, message(4)]);
  await host.has([1, 2, 3, 4]);
  await until(() => expect(host.status.lost).toBe(1));
});

test('a TCP sender is made to wait while the store is stuck', async () => {
  const { host, port } = await listening('tcp');
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  host.before = () => held;
  const socket = connect(port, '127.0.0.1');
  const line = `{"pad":"${'x'.repeat(1 << 20)}"}\0`;
  for (let count = 0; count < 64; count += 1) socket.write(line);
  await setTimeout(300);
  const unsent = socket.writableLength;
  release();
  expect(unsent).toBeGreaterThan(0);
  await once(socket.end().resume(), 'close');
  await host.stop();
  expect(host.lines.length).toBe(64);
});

test('where a batch is judged whole, it has batch_rows messages, and the last is stored at the end', async () => {
  const { host, port } = await listening('tcp', { format: { on_violation: 'reject_batch', batch_rows: 3 } });
  await sendTcp(port, [`${message(1)}\0`, [2, 3, 4, 5, 6, 7, 8].map(message).join('\0')]);
  await host.has([1, 2, 3, 4, 5, 6]);
  await host.stop();
  expect(host.batches.map(({ text }) => text.match(/\n/g).length)).toEqual([3, 3, 2]);
});

test.runIf(process.platform === 'linux')('datagrams that overflow the socket are counted, with advice', async () => {
  const { host, port } = await listening('udp');
  const count = 1500;
  // While this process waits for the sender, it reads nothing.
  const script = `const socket = require('node:dgram').createSocket('udp4');
    const send = (left) => left ? socket.send('{}'.padEnd(60000), ${port}, '127.0.0.1', () => send(left - 1)) : socket.close();
    send(${count});`;
  execFileSync(process.execPath, ['-e', script]);
  await until(() => expect(host.lines.length + host.status.lost).toBe(count));
  expect(host.logged).toEqual([expect.stringContaining('net.core.rmem_max')]);
});

test('an unreadable batch is counted and does not hold up the next', async () => {
  const { host, port } = await listening('udp');
  host.before = async (text) => {
    if (text.includes('other')) throw new FreshetError('invalid', 'no declared column');
  };
  await sendUdp(port, ['{"other":1}']);
  await until(() => expect(host.status).toMatchObject({ lost: 1, error: 'no declared column' }));
  await sendUdp(port, [message(1)]);
  await host.has([1]);
});

test.each(['udp', 'tcp'])('a %s port that is taken is an error, but a single run opens none', async (protocol) => {
  const { port } = await listening(protocol);
  const second = new Host('gelf', { port, protocol });
  await expect(second.start()).rejects.toThrow(`Cannot listen on ${protocol} 127.0.0.1:${port}: the port is in use`);
  await expect(second.once()).resolves.toBeUndefined();
});
