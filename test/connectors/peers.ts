import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect, createServer as createTcpServer } from 'node:net';
import { onTestFinished } from 'vitest';

/** A web server on loopback. `answer` may be replaced at any time. */
export async function webServer(answer) {
  const site = { answer, requests: [], url: '' };
  const server = createServer((request, response) => {
    site.requests.push(request);
    const body = site.answer(request, response);
    if (body === undefined) return;
    if (!response.hasHeader('content-type')) response.setHeader('content-type', 'application/json');
    response.end(typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  site.url = `http://127.0.0.1:${server.address().port}`;
  return site;
}

export async function freePort(protocol) {
  const socket =
    protocol === 'udp' ? createSocket('udp4').bind(0, '127.0.0.1') : createTcpServer().listen(0, '127.0.0.1');
  await once(socket, 'listening');
  const { port } = socket.address();
  await once(socket.close(), 'close');
  return port;
}

export async function sendUdp(port, datagrams) {
  const socket = createSocket('udp4');
  for (const datagram of datagrams) {
    await new Promise((resolve) => socket.send(datagram, port, '127.0.0.1', resolve));
    await new Promise(setImmediate);
  }
  socket.close();
}

export async function sendTcp(port, parts) {
  const socket = connect({ port, host: '127.0.0.1', noDelay: true });
  for (const part of parts) {
    await new Promise((resolve) => socket.write(part, resolve));
    await new Promise(setImmediate);
  }
  await once(socket.end().resume(), 'close');
}
