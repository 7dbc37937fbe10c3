import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import type { GelfOptions } from './connector.ts';
import { type Inbox, type Listener, largestMessage, terminator } from './inbox.ts';

export async function listenOnTcp({ host, port }: GelfOptions, inbox: Inbox): Promise<Listener> {
  const sockets = new Set<Socket>();
  const server = createServer({ keepAlive: true, keepAliveInitialDelay: 60_000 }, (socket) => {
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket));
    receive(socket, inbox);
  });
  await once(server.listen(port, host), 'listening');
  // A connection that could not be accepted is its sender's to make again.
  server.on('error', () => {});
  return {
    async close() {
      const closed = [server, ...sockets].map((emitter) => new Promise((resolve) => emitter.once('close', resolve)));
      server.close();
      for (const socket of sockets) {
        // A paused socket holds data that its sender takes to be delivered.
        socket.read();
        socket.destroy();
      }
      await Promise.all(closed);
    },
  };
}

/** Each message ends with a zero byte. One that is too long is skipped up to its end. */
function receive(socket: Socket, inbox: Inbox): void {
  let unfinished: Buffer[] = [];
  let unfinishedBytes = 0;
  socket.on('data', (data: Buffer) => {
    const end = data.lastIndexOf(0) + 1;
    if (end > 0) {
      const tooLong = unfinishedBytes + data.indexOf(0) > largestMessage;
      if (tooLong) inbox.lose();
      inbox.add(tooLong ? [data.subarray(data.indexOf(0), end)] : [...unfinished, data.subarray(0, end)], socket);
      unfinished = [];
      unfinishedBytes = 0;
    }
    unfinishedBytes += data.length - end;
    if (unfinishedBytes > largestMessage) unfinished = [];
    else if (end < data.length) unfinished.push(data.subarray(end));
  });
  socket.on('error', () => {});
  // What is left may be a whole message without its zero. If not, it becomes a reject.
  socket.on('close', () => {
    if (unfinishedBytes > largestMessage) inbox.lose();
    else if (unfinishedBytes > 0) inbox.add([...unfinished, terminator], socket);
  });
}
