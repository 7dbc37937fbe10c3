import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { gzipSync } from 'node:zlib';
import type { LogLine } from './word-count.ts';

const syslogLevels = { WARN: 4, INFO: 6 };

/** Sends each line to a port on this machine, as one datagram. */
export class GelfAppender {
  readonly #socket = createSocket('udp4');
  readonly #port: number;
  #sent: Promise<unknown> = Promise.resolve();

  constructor(port: number) {
    this.#port = port;
  }

  send({ timestamp, host, short_message, ...more }: LogLine): void {
    const fields = Object.fromEntries(Object.entries(more).map(([name, value]) => [`_${name}`, value]));
    const message = { version: '1.1', timestamp, host, short_message, level: syslogLevels[more.Severity], ...fields };
    const datagram = gzipSync(JSON.stringify(message));
    this.#sent = new Promise((resolve) => this.#socket.send(datagram, this.#port, '127.0.0.1', resolve));
  }

  async close(): Promise<void> {
    await this.#sent;
    await once(this.#socket.close(), 'close');
  }
}
