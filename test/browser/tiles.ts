// A street map's server on loopback. Every tile is one black pixel, and those under /none/ fail.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

/** What a light map fades black to. */
export const tileColor = '#333333';

const tile = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==',
  'base64',
);

export async function serveTiles() {
  const requests: { path?: string; referer?: string }[] = [];
  const server = createServer(({ url: path, headers: { referer } }, response) => {
    requests.push({ path, referer });
    const status = path?.startsWith('/none/') ? 503 : 200;
    response.writeHead(status, { 'content-type': 'image/png', 'access-control-allow-origin': '*' }).end(tile);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    close: () => void server.close().closeAllConnections(),
  };
}
