import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { bearer, salesSql, tokenEnv } from '../access/tokens.ts';
import { eventually, start, urlOf } from '../cli/binary.ts';
import { folder } from '../project/folder.ts';
import { call, events, live, ndjson } from '../server/clients.ts';
import { installMs } from './python.ts';

const run = promisify(execFile);
const nginx = '/usr/sbin/nginx';

beforeAll(async () => {
  if (existsSync(nginx) && existsSync('/usr/bin/openssl')) return;
  const apt = `${process.getuid() === 0 ? '' : 'sudo '}env DEBIAN_FRONTEND=noninteractive apt-get -qq`;
  await run('sh', ['-c', `${apt} update && ${apt} install -y --no-install-recommends nginx openssl`]);
}, installMs);

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** deploy/nginx.conf, with only its ports and its certificate changed. */
async function proxyTo(upstream) {
  const [root, port] = [folder({}), await freePort()];
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=example.com -keyout privkey.pem -out fullchain.pem';
  await run('openssl', request.split(' '), { cwd: root });
  const site = readFileSync('deploy/nginx.conf', 'utf8')
    .replace('server 127.0.0.1:3000', `server ${upstream}`)
    .replace('listen 443', `listen 127.0.0.1:${port}`)
    .replaceAll('/etc/ssl/freshet', root);
  const scratch = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`);
  const main = `daemon off; master_process off; pid pid; events {} http { access_log off; ${scratch.join(' ')}\n${site} }`;
  writeFileSync(join(root, 'nginx.conf'), main);
  const child = spawn(nginx, ['-p', root, '-c', 'nginx.conf', '-e', 'stderr'], {
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const ended = once(child, 'close');
  onTestFinished(() => child.kill() && ended);
  const tls = { ca: readFileSync(join(root, 'fullchain.pem')), servername: 'example.com' };
  return { url: `https://127.0.0.1:${port}/shop`, host: `example.com:${port}`, tls };
}

test('behind nginx: TLS, a sub-path, tokens, the sign-in, the WebSocket and server-sent events', async () => {
  const running = start(folder(salesSql), ['run', '--port', '0', '--base-path', '/shop/'], tokenEnv);
  const { url, host, tls } = await proxyTo(new URL(await urlOf(running)).host);
  const via = (headers, rest) => ({ ...tls, headers: { host, ...headers }, ...rest });
  await eventually(async () => expect((await call(`${url}/healthz`, via())).status).toBe(200));

  expect((await call(url, via())).headers.location).toBe(`https://${host}/shop/`);
  const page = await call(`${url}/`, via());
  expect(page.headers['content-security-policy']).toMatch(/^default-src 'self';/);
  expect((await call(new URL(/<script[^>]* src="([^"]+)"/.exec(page.body)[1], `${url}/`), via())).status).toBe(200);
  expect((await call(`${url}/api/v1/views/totals`, via())).status).toBe(401);
  await expect(live(url, via())).rejects.toThrow('401');

  const origin = `https://${host}`;
  const signedIn = await call(`${url}/api/v1/session`, via({ origin, ...bearer('read') }, { method: 'POST' }));
  expect(signedIn.headers['set-cookie'][0]).toMatch(/HttpOnly; SameSite=Strict; Secure$/);
  const [cookie] = signedIn.headers['set-cookie'][0].split(';');
  await expect(live(url, via({ cookie, origin: `http://${host}` }))).rejects.toThrow('403');
  const socket = await live(url, via({ cookie, origin }));
  socket.send({ id: 1, subscribe: 'totals' });
  const stream = await events(`${url}/api/v1/views/totals`, via(bearer('read')));
  for (const { next } of [socket, stream])
    expect(await next()).toMatchObject({ event: 'snapshot', data: { rows: [] } });

  // More than the 1 MB that nginx takes by default.
  const body = ndjson(['tea', 'jam'].map((item) => ({ item, amount: 2, padding: '.'.repeat(2 ** 20) })));
  const type = { 'content-type': 'application/x-ndjson' };
  expect(
    (await call(`${url}/api/v1/streams/sales`, via({ ...type, ...bearer('write') }, { body }))).json.accepted,
  ).toBe(2);
  for (const { next } of [socket, stream]) expect((await next()).data.upsert).toHaveLength(2);

  const first = await call(`${url}/api/v1/views/totals?order=item&limit=1`, via(bearer('read')));
  expect((await call(new URL(first.json.next, url), via(bearer('read')))).json.rows).toEqual([
    { item: 'tea', total: 2 },
  ]);
});

test('a server without tokens is not exposed by it', async () => {
  const running = start(folder(salesSql), ['run', '--port', '0', '--base-path', '/shop/']);
  const { url, host, tls } = await proxyTo(new URL(await urlOf(running)).host);
  const get = (headers) => call(`${url}/api/v1/views/totals`, { ...tls, headers });
  await eventually(async () =>
    expect((await get({ host })).json).toMatchObject({ status: 403, hint: expect.stringContaining('FRESHET_TOKEN') }),
  );
  expect((await get({ host: 'localhost' })).status).toBe(200);
  expect((await get({ host: 'localhost', 'x-forwarded-for': '203.0.113.7' })).status).toBe(403);
});
