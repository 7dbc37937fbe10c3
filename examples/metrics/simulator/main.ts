import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import type { Simulation, Stage } from '../../../src/demo/simulator.ts';
import { Client } from '../../shared/client.ts';
import { pace } from '../../shared/pace.ts';
import { GelfAppender } from '../job/gelf.ts';
import { linesBetween, reportMs } from './schedule.ts';

const historyMs = 15 * 60_000;

export default async function simulate({ env, signal }: Stage): Promise<Simulation> {
  if (env.GELF_PORT) return { env: {}, feed: async () => {} };
  const port = await freePort();
  return {
    env: { GELF_PORT: String(port) },
    async feed(url, token) {
      const client = new Client(url, signal, token);
      const [last] = await client.rows<{ timestamp: string }>('views/logs?order=-timestamp&limit=1');
      let sent = Date.now();
      // So many datagrams at once would overflow the socket's buffer.
      await client.post('logs', linesBetween(Math.max(sent - historyMs, last ? Date.parse(last.timestamp) : 0), sent));
      const appender = new GelfAppender(port);
      signal.addEventListener('abort', () => void appender.close());
      pace(reportMs / 4, signal, (now) => {
        // After the machine has slept, what was missed is not made up for.
        for (const line of linesBetween(Math.max(sent, now - 10 * reportMs), now)) appender.send(line);
        sent = Math.max(sent, now);
      });
    },
  };
}

/** GELF's usual port may be taken, as by another demo. */
async function freePort(): Promise<number> {
  const socket = createSocket('udp4');
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  const { port } = socket.address();
  await once(socket.close(), 'close');
  return port;
}
