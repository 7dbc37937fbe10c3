import { expect, test } from 'vitest';
import { VirtualClock } from '../../src/testing/virtual-clock.ts';
import { project } from '../engine/project.ts';
import { call, live, post } from '../server/clients.ts';
import { bearer, guarded, salesSql, secrets, tokenEnv } from './tokens.ts';

const day = 86_400_000;
const host = 'shop.example:8080';
const own = { host, 'sec-fetch-site': 'same-origin' };
const listed = 'https://app.example';

async function shop(options = {}) {
  const clock = new VirtualClock('2026-06-01T00:00:00Z');
  const { freshet } = await project(salesSql);
  const { url } = await guarded(freshet, { clock, origins: [listed], ...options });
  const signIn = async (who, headers = own) =>
    (await call(`${url}/api/v1/session`, { method: 'POST', headers: { ...headers, ...bearer(who) } })).headers[
      'set-cookie'
    ]?.[0];
  const statusWith = async (headers, at = url) => (await call(`${at}/api/v1/project`, { headers })).status;
  return { url, clock, freshet, signIn, statusWith };
}

const pairOf = (setCookie) => setCookie.split(';')[0];

test("a cookie has its token's role, and cannot be altered", async () => {
  const { url, signIn, statusWith } = await shop();
  const given = await signIn('read');
  expect(given).toMatch(/^freshet_8080=\d+\.[\w-]{43}; Max-Age=2592000; HttpOnly; SameSite=Strict$/);
  expect(await signIn('read', { host, origin: `https://${host}` })).toMatch(/; Secure$/);
  expect(await signIn('write')).toBeUndefined();

  const cookie = `theme=dark; ${pairOf(given)}; other=1`;
  const headers = { ...own, cookie };
  expect((await call(`${url}/api/v1/session`, { headers })).json).toEqual({ role: 'read', signedIn: true });
  expect((await post(`${url}/api/v1/sql`, '{"sql": "SELECT 1"}', 'application/json', headers)).status).toBe(403);
  expect(await statusWith({ ...own, cookie: cookie.replace('8080=1', '8080=2') })).toBe(401);
  expect(await statusWith({ ...own, cookie: `freshet_8080=${secrets.admin}` })).toBe(401);
  expect(await statusWith({ ...headers, authorization: 'Bearer wrong' })).toBe(401);
  expect(await statusWith({ ...headers, authorization: 'Basic cHJveHk6b3du' })).toBe(200);
  const gone = await call(`${url}/api/v1/session`, { method: 'DELETE', headers });
  expect(gone.headers['set-cookie'][0]).toMatch(/^freshet_8080=; Max-Age=0/);
});

test('a session outlasts a restart and is renewed by use, but not its time or its token', async () => {
  const { url, clock, freshet, signIn, statusWith } = await shop();
  const headers = { ...own, cookie: pairOf(await signIn('read')) };
  const restarted = await guarded(freshet, { clock });
  const replaced = await guarded(freshet, { clock, env: { ...tokenEnv, FRESHET_READ_TOKEN: 'another-0123456789' } });
  expect([await statusWith(headers, restarted.url), await statusWith(headers, replaced.url)]).toEqual([200, 401]);

  const renewal = async () => (await call(`${url}/api/v1/project`, { headers })).headers['set-cookie'];
  expect(await renewal()).toBeUndefined();
  clock.advance(29 * day);
  const [renewed] = await renewal();
  clock.advance(2 * day);
  expect([await statusWith(headers), await statusWith({ ...own, cookie: pairOf(renewed) })]).toEqual([401, 200]);
});

test("a cookie counts only for the server's own page", async () => {
  const { url, freshet, signIn, statusWith } = await shop();
  const cookie = pairOf(await signIn('admin'));
  const cases = [
    [200, { origin: `http://${host}` }],
    [200, { origin: `https://${host}`, 'x-forwarded-proto': 'https' }],
    [200, { referer: `http://${host}/?page=sql` }],
    [200, { 'sec-fetch-site': 'none' }],
    [401, {}],
    [401, { referer: 'http://shop.example:9090/' }],
    [401, { origin: listed }],
    [403, { origin: 'null' }],
    [403, { origin: 'http://shop.example:9090' }],
    [403, { origin: 'http://blog.shop.example:8080' }],
    [403, { origin: `http://${host}`, 'x-forwarded-proto': 'https' }],
    [403, { 'sec-fetch-site': 'same-site', referer: `http://${host}/` }],
    [403, { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'document' }],
  ];
  for (const [status, sent] of cases) {
    const headers = { host, cookie, ...sent };
    expect(await statusWith(headers), JSON.stringify(sent)).toBe(status);
    expect((await post(`${url}/api/v1/streams/sales`, '{"item": "a"}', undefined, headers)).status).toBe(status);
    if (status === 200) await live(url, { headers });
    else await expect(live(url, { headers })).rejects.toThrow(String(status));
  }
  expect((await freshet.read('sales')).rows).toHaveLength(4);
});

test.each([[tokenEnv], [{}]])('a listed origin may call the API, and no other', async (env) => {
  const { url } = await shop({ env });
  const sales = `${url}/api/v1/streams/sales`;
  const preflight = (origin) =>
    call(sales, { method: 'OPTIONS', headers: { origin, 'access-control-request-method': 'POST' } });
  const { status, headers } = await preflight(listed);
  expect([status, headers['access-control-allow-origin'], headers.vary]).toEqual([204, listed, 'origin']);
  expect(headers['access-control-allow-headers']).toMatch(/authorization.*idempotency-key/);
  expect(headers).not.toHaveProperty('access-control-allow-credentials');

  const sent = await post(sales, '{"item": "a"}', undefined, {
    origin: listed,
    'sec-fetch-site': 'cross-site',
    ...bearer('write'),
  });
  expect([sent.json.accepted, sent.headers['access-control-allow-origin']]).toEqual([1, listed]);
  await live(url, { headers: { origin: listed, ...bearer('read') } });

  for (const origin of [`${listed}.evil.example`, 'http://app.example', `${listed}:8443`]) {
    for (const answer of [await preflight(origin), await post(sales, '{}', undefined, { origin, ...bearer('admin') })])
      expect([answer.status, answer.headers['access-control-allow-origin']]).toEqual([403, undefined]);
  }
});

test('outside the base path, a stranger is led to the page and a sender is told its mistake', async () => {
  const { origin } = new URL((await shop({ basePath: '/shop/' })).url);
  expect((await call(origin)).headers.location).toBe('/shop/');
  expect((await call(`${origin}/shop/api/v1/project`)).status).toBe(401);
  expect((await post(`${origin}/api/v1/streams/sales`, '{}')).status).toBe(401);
  const { json } = await post(`${origin}/api/v1/streams/sales`, '{}', undefined, bearer('write'));
  expect(json).toMatchObject({ status: 404, hint: 'This server has /shop/.' });
});
