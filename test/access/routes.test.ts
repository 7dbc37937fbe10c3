import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { expect, test } from 'vitest';
import { neededFor } from '../../src/server/access/rules.ts';
import { VirtualClock } from '../../src/testing/virtual-clock.ts';
import { eventually, start, urlOf } from '../cli/binary.ts';
import { project } from '../engine/project.ts';
import { folder } from '../project/folder.ts';
import { call, events, live } from '../server/clients.ts';
import { bearer, guarded, salesSql, secrets, tokenEnv } from './tokens.ts';

const everyone = 'none wrong write read admin';
const readers = 'read admin';

// Each route: who gets through, what they then get, a path for it and a body.
const table = {
  'GET /*': [everyone, 200, '/'],
  'GET /healthz': [everyone, 200],
  'GET /api/v1/session': [everyone, 200],
  'DELETE /api/v1/session': [everyone, 204],
  'POST /api/v1/session': [readers, 200],
  'GET /metrics': [readers, 200],
  'GET /api/v1/openapi.json': [readers, 200],
  'GET /api/v1/project': [readers, 200],
  'GET /api/v1/dashboards': [readers, 200],
  'GET /api/v1/schema/dashboard.json': [readers, 200],
  'GET /api/v1/outlines/:name': [readers, 404, '/api/v1/outlines/a.geojson'],
  'GET /api/v1/views/:name': [readers, 200, '/api/v1/views/totals'],
  'GET /api/v1/queries/:name': [readers, 200, '/api/v1/queries/best'],
  'GET /api/v1/live': [readers, 426],
  'POST /api/v1/streams/:name': ['write admin', 200, '/api/v1/streams/sales', '{"item": "tea", "amount": 1}'],
  'POST /api/v1/sql': ['admin', 200, undefined, '{"sql": "FROM totals"}'],
};

const headersOf = (who) => (who === 'wrong' ? { authorization: `Bearer ${secrets.admin}x` } : bearer(who));
const refusalOf = (who) => (who in secrets ? 403 : 401);

/** `routes` are those that the project's app has registered. `add` may register more. */
async function served(add = () => {}) {
  const { freshet } = await project(salesSql);
  const apps = [];
  const watch = ({ fastify }) => {
    const routes = new Set();
    apps.push(routes);
    fastify.addHook('onRoute', ({ method, url }) => {
      for (const each of [method].flat()) routes.add(`${each} ${url}`);
    });
    add(fastify);
  };
  subscribe('fastify.initialization', watch);
  const server = guarded(freshet, { clock: new VirtualClock() });
  const { url } = await server.finally(() => unsubscribe('fastify.initialization', watch));
  return { url, freshet, routes: [...apps.at(-1)] };
}

test('every route, with every token and with none', async () => {
  const { url, routes, freshet } = await served();
  const ruleOf = (route) => route.replace(/^HEAD/, 'GET');
  expect(new Set(routes.map(ruleOf)), 'a new route needs a row in this table').toEqual(new Set(Object.keys(table)));
  for (const route of routes) {
    const [method, pattern] = route.split(' ');
    const [allowed, success, path = pattern, body] = table[ruleOf(route)];
    for (const who of everyone.split(' ')) {
      const headers = { ...headersOf(who), ...(body && { 'content-type': 'application/json' }) };
      const answer = await call(url + path, { method, headers, body });
      const status = allowed.includes(who) ? success : refusalOf(who);
      expect(answer.status, `${route} as ${who}`).toBe(status);
      expect(answer.headers['www-authenticate']).toBe(status === 401 ? 'Bearer realm="freshet"' : undefined);
      expect(answer.headers['content-security-policy']).toMatch(/^default-src 'self';/);
      for (const secret of Object.values(secrets)) expect(JSON.stringify(answer)).not.toContain(secret);
    }
  }
  expect((await freshet.read('totals')).rows).toEqual([{ item: 'tea', total: 2 }]);
});

test('the WebSocket, by header and by subprotocol, and server-sent events', async () => {
  const { url } = await served();
  for (const who of everyone.split(' ')) {
    const headers = headersOf(who);
    const offered = headers.authorization?.replace('Bearer ', '');
    const protocols = offered ? [`bearer.${Buffer.from(offered).toString('base64url')}`, 'freshet'] : [];
    const stream = await events(`${url}/api/v1/views/totals`, { headers });
    expect(stream.response.statusCode).toBe(readers.includes(who) ? 200 : refusalOf(who));
    for (const options of [{ headers }, { protocols }]) {
      if (!readers.includes(who)) {
        await expect(live(url, options)).rejects.toThrow(String(refusalOf(who)));
        continue;
      }
      const { socket, send, next } = await live(url, options);
      expect(socket.protocol).toBe(options.protocols ? 'freshet' : '');
      send({ id: 1, subscribe: 'totals' });
      expect((await next()).event).toBe('snapshot');
    }
  }
});

test('a route without a rule is for FRESHET_TOKEN alone', async () => {
  const { url } = await served((app) => app.get('/later', async () => 'seen'));
  const statuses = [];
  for (const who of everyone.split(' '))
    statuses.push((await call(`${url}/later`, { headers: headersOf(who) })).status);
  expect(statuses).toEqual([401, 401, 403, 403, 200]);
  expect(neededFor('DELETE', '/api/v1/streams/:name')).toBe('admin');
});

test('no other spelling of a path or a token gets through', async () => {
  const { url } = await served();
  const paths = [
    '/%61pi/v1/views/totals',
    '//api/v1/views/totals',
    '/healthz/../api/v1/views/totals',
    '/api/v1/views/totals/',
  ];
  for (const path of [
    ...paths,
    `/api/v1/views/totals?access_token=${secrets.admin}`,
    '/api/v1/views/totals?/healthz',
  ]) {
    const { status, body } = await call(url, { path });
    expect(status, path).toBeGreaterThanOrEqual(400);
    expect(body).not.toContain('"columns"');
  }
  const statusWith = async (authorization) =>
    (await call(`${url}/api/v1/project`, { headers: { authorization } })).status;
  for (const header of ['Bearer', 'Bearer ', secrets.admin, `Bearer ${secrets.admin.slice(0, -1)}`, 'Bearer undefined'])
    expect(await statusWith(header), header).toBe(401);
  expect(await statusWith(`bearer ${secrets.read}`)).toBe(200);
});

test.each([
  [['--host', '0.0.0.0'], { FRESHET_TOKEN: ' ' }, 'without a token'],
  [[], { ...tokenEnv, FRESHET_READ_TOKEN: secrets.admin }, 'FRESHET_READ_TOKEN is the same as FRESHET_TOKEN'],
  [[], { FRESHET_TOKEN: `${secrets.admin} é` }, 'FRESHET_TOKEN holds a space'],
  [['--allow-origin', '*'], {}, 'Write a scheme and a host'],
  [['--allow-origin', 'https://app.example/path'], {}, 'Write a scheme and a host'],
])('run %j refuses to start', async (args, env, cause) => {
  const { status, stderr } = await start(folder(salesSql), ['run', '--port', '0', ...args], env).ended;
  expect([status, stderr]).toEqual([2, expect.stringContaining(cause)]);
  expect(stderr).not.toContain(secrets.admin);
});

test('with a token it serves any host, and logs no token', async () => {
  const env = { FRESHET_READ_TOKEN: `${secrets.read}\n`, FRESHET_WRITE_TOKEN: 'tiny-9' };
  const args = ['run', '--port', '0', '--host', '0.0.0.0', '--allow-origin', 'https://App.example:443/'];
  const running = start(folder(salesSql), args, env);
  const totals = `http://127.0.0.1:${new URL(await urlOf(running)).port}/api/v1/views/totals`;
  const headers = { ...bearer('read'), host: 'shop.example', origin: 'https://app.example' };
  expect(await call(totals, { headers })).toMatchObject({
    status: 200,
    headers: { 'access-control-allow-origin': 'https://app.example' },
  });
  expect((await call(totals, { headers: bearer('admin') })).status).toBe(401);
  const { stdout, stderr } = await running.stop('SIGTERM');
  expect(stderr).toContain('FRESHET_WRITE_TOKEN is short');
  for (const secret of [secrets.read, secrets.admin, 'tiny-9']) expect(stdout + stderr).not.toContain(secret);
});

test('the demo asks for tokens once one is set, and its simulators still feed it', async () => {
  const demo = start(folder({}), ['demo', 'metrics', '--port', '0'], {
    FRESHET_READ_TOKEN: secrets.read,
    TMPDIR: folder({}),
  });
  const logs = `${await urlOf(demo)}/metrics/api/v1/views/logs?limit=100`;
  expect((await call(logs)).status).toBe(401);
  await eventually(async () => expect((await call(logs, { headers: bearer('read') })).json.rows).toHaveLength(100));
  expect((await demo.stop('SIGINT')).stderr).not.toContain('failed');
});
