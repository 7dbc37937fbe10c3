// The built command as a server, and the peers that it talks to. All of them are on loopback.
import { spawn } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { type AddressInfo, createServer as createTcpServer } from 'node:net';
import { createInterface } from 'node:readline';
import { request } from 'undici';
import { cli, writeProject } from '../harness.ts';

/** Runs a new project while `use` does. `api` ends in `/api/v1`. */
export async function withFreshet<T>(directory: string, sql: string, use: (api: string) => Promise<T>): Promise<T> {
  await writeProject(directory, sql);
  const child = spawn(process.execPath, [cli, 'run', directory, '--port', '0'], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  try {
    for await (const url of createInterface(child.stdout)) return await use(new URL('/api/v1', url).href);
    throw new Error('The server ended without printing its URL');
  } finally {
    child.kill();
    await exited;
  }
}

export async function withSite<T>(listener: RequestListener, use: (url: string) => Promise<T>): Promise<T> {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    return await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  } finally {
    server.close();
    server.closeAllConnections();
  }
}

export async function freePort(protocol: 'udp' | 'tcp'): Promise<number> {
  const socket =
    protocol === 'udp' ? createSocket('udp4').bind(0, '127.0.0.1') : createTcpServer().listen(0, '127.0.0.1');
  await once(socket, 'listening');
  const { port } = socket.address() as AddressInfo;
  await once(socket.close(), 'close');
  return port;
}

export async function getJson<T>(url: string): Promise<T> {
  const { statusCode, body } = await request(url);
  if (statusCode !== 200) throw new Error(`${url}: ${await body.text()}`);
  return (await body.json()) as T;
}
