import { createSocket } from 'node:dgram';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { unzipSync } from 'node:zlib';
import type { SourceContext } from '../source-connector.ts';
import type { GelfOptions } from './connector.ts';
import { type Inbox, type Listener, largestMessage, terminator } from './inbox.ts';
import { isChunk, Reassembly } from './reassembly.ts';

export async function listenOnUdp(
  { host, port }: GelfOptions,
  inbox: Inbox,
  context: SourceContext,
): Promise<Listener> {
  const { clock, log, name } = context;
  const { address, family } = await lookup(host);
  const socket = createSocket(family === 6 ? 'udp6' : 'udp4');
  const reassembly = new Reassembly(() => inbox.lose());
  let received = false;
  socket.on('message', (datagram, sender) => {
    received = true;
    const message = isChunk(datagram) ? reassembly.add(datagram, sender.address, clock.now()) : datagram;
    if (!message) return;
    try {
      inbox.add([inflate(message), terminator]);
    } catch {
      inbox.lose();
    }
  });
  try {
    await once(socket.bind(port, address), 'listening');
  } catch (error) {
    socket.close();
    throw error;
  }
  socket.on('error', () => inbox.lose());
  // Datagrams wait here while the process is busy. Linux grants up to its limit, and others refuse what is over it.
  for (const size of [1 << 20, 4 << 20, 32 << 20]) {
    try {
      socket.setRecvBufferSize(size);
    } catch {
      break;
    }
  }
  let dropped = 0;
  return {
    async sweep() {
      reassembly.expire(clock.now());
      if (!received) return;
      received = false;
      const total = await droppedByKernel(family, port);
      if (total <= dropped) return;
      if (dropped === 0) {
        log.warn(
          `'${name}' is losing datagrams, since the socket's buffer of ${socket.getRecvBufferSize()} bytes was full. ` +
            "Run 'sysctl net.core.rmem_max=33554432' and restart, or use protocol = 'tcp'.",
        );
      }
      inbox.lose(total - dropped);
      dropped = total;
    },
    async close() {
      reassembly.expire(Infinity);
      await once(socket.close(), 'close');
    },
  };
}

/** Gzip and zlib are told by their first bytes, as in Graylog. */
function inflate(message: Buffer): Buffer {
  const [first = 0, second = 0] = message;
  const compressed = (first === 0x1f && second === 0x8b) || ((first & 0x8f) === 8 && (first * 256 + second) % 31 === 0);
  return compressed ? unzipSync(message, { chunkSize: 2048, maxOutputLength: largestMessage }) : message;
}

/** The datagrams that found the socket's buffer full. Only Linux tells. */
async function droppedByKernel(family: number, port: number): Promise<number> {
  const table = await readFile(family === 6 ? '/proc/net/udp6' : '/proc/net/udp', 'latin1').catch(() => '');
  const sockets = table.split('\n').map((line) => line.trim().split(/\s+/));
  const ours = sockets.find(([, local = '']) => Number.parseInt(local.split(':')[1] ?? '', 16) === port);
  return Number(ours?.at(-1) ?? 0);
}
