import { expect, test } from 'vitest';
import { call, live } from './clients.ts';
import { serveScripted } from './stand-in.ts';

const routes = [
  ['/'],
  ['/healthz'],
  ['/missing'],
  ['/api/v1/project'],
  ['/api/v1/views/a'],
  ['/api/v1/queries/a'],
  ['/api/v1/views/a', { accept: 'text/event-stream' }],
  ['/api/v1/streams/a', { 'content-type': 'application/json' }, '{}'],
];

test('refuses a foreign Origin or Host on every route and on the WebSocket', async () => {
  const { url, pushed, listeners } = await serveScripted();
  const { port } = new URL(url);
  const foreign = [
    { origin: 'https://elsewhere.example' },
    { origin: 'null' },
    { 'x-forwarded-for': '127.0.0.1, 203.0.113.7' },
    { origin: `http://127.0.0.1:${Number(port) + 1}` },
    { origin: `http://localhost:${port}` },
    { host: `rebound.example:${port}` },
    { host: `rebound.example:${port}`, origin: `http://rebound.example:${port}` },
    { host: `127.0.0.1.rebound.example:${port}` },
    { host: `localhost.rebound.example:${port}` },
    { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'script' },
    { 'sec-fetch-site': 'same-site', 'sec-fetch-dest': 'iframe' },
  ];
  for (const headers of foreign) {
    for (const [path, extra, body] of routes) {
      const answer = await call(url + path, { headers: { ...headers, ...extra }, body });
      expect(answer.json?.status, `${path} ${JSON.stringify(headers)}`).toBe(403);
      expect(answer.headers).not.toHaveProperty('access-control-allow-origin');
    }
    await expect(live(url, { headers })).rejects.toThrow('403');
  }
  expect(pushed).toEqual([]);
  expect(listeners.size).toBe(0);
});

test('serves its own page under each name of loopback, and through a tunnel', async () => {
  const { url } = await serveScripted();
  const { port } = new URL(url);
  for (const host of [`127.0.0.1:${port}`, `localhost:${port}`, `[::1]:${port}`, 'localhost:8080']) {
    const headers = { host, origin: `http://${host}`, 'sec-fetch-site': 'same-origin' };
    expect((await call(`${url}/api/v1/views/a`, { headers })).status).toBe(200);
    const { send, next } = await live(url, { headers });
    send({ id: 1, subscribe: 'a' });
    expect((await next()).event).toBe('snapshot');
  }
});

test('a link from elsewhere opens the page, but runs no query', async () => {
  const { url } = await serveScripted();
  const headers = { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'document' };
  const page = await call(url, { headers });
  expect(page.body).toBe('<title>page</title>');
  expect(page.headers['content-security-policy']).toMatch(/^default-src 'self';.*frame-ancestors 'none'/);
  expect((await call(`${url}/api/v1/queries/a`, { headers })).status).toBe(403);
  expect((await call(`${url}/%61pi/v1/queries/a`, { headers })).status).toBe(403);
});
