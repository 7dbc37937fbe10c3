import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dashboardJsonSchema } from '../../src/dashboards/schema.ts';
import { eventually, freshet, server } from '../cli/binary.ts';
import { folder } from '../project/folder.ts';
import { call, live, ndjson, post } from '../server/clients.ts';
import { shopSql, square } from './shop.ts';

const hit = (page) => ({ page, ts: '2026-01-01T00:00:00Z' });

test('edits to dashboards and outlines apply as they are saved, and a wrong one changes nothing', async () => {
  const root = folder({ 'pipeline.sql': shopSql, 'shapes/a.geojson': square('first') });
  const { url } = await server(root);
  const shown = async () => (await call(`${url}/api/v1/dashboards`)).json.dashboards;
  const project = async () => (await call(`${url}/api/v1/project`)).json;
  const outlines = async () => (await call(`${url}/${(await shown())[0].panels[0].outlines}`)).body;
  const save = (text) => writeFileSync(join(root, 'dashboards/main.yaml'), text);
  const { send, next } = await live(url);
  send({ id: 1, subscribe: 'pages' });
  await next();
  expect(await shown()).toMatchObject([{ name: 'overview' }]);

  mkdirSync(join(root, 'dashboards'));
  save('panels: [{ type: map, from: hits, outlines: shapes/a.geojson, streets: "http://127.0.0.1:9/{z}/{x}/{y}" }]');
  await eventually(async () => expect(await outlines()).toBe(square('first')));
  expect((await call(url)).headers['content-security-policy']).toMatch(/connect-src [^;]*http:\/\/127.0.0.1:9\b/);
  writeFileSync(join(root, 'shapes/a.geojson'), square('second'));
  await eventually(async () => expect(await outlines()).toBe(square('second')));
  for (const name of ['shapes%2Fa.geojson', '..%2Fpipeline.sql'])
    expect((await call(`${url}/api/v1/outlines/${name}`)).status).toBe(404);

  const { revision } = await project();
  save('panels: [{ type: table, from: pagse }]');
  await eventually(async () => expect((await project()).mistakes).toMatch(/main.yaml:1:31.*did you mean "pages"/s));
  expect(await outlines()).toBe(square('second'));

  save('panels: [{ type: table, from: pages }]');
  await eventually(async () => expect(await shown()).toMatchObject([{ panels: [{ from: 'pages' }] }]));
  expect((await project()).mistakes).toBeUndefined();
  expect((await project()).revision).toBeGreaterThan(revision);

  rmSync(join(root, 'dashboards'), { recursive: true });
  await eventually(async () => expect(await shown()).toMatchObject([{ name: 'overview' }]));

  // The pipeline was left alone: the subscription goes on, with no second snapshot.
  await post(`${url}/api/v1/streams/hits`, ndjson([hit('/')]));
  expect(await next()).toMatchObject({ event: 'change', data: { upsert: [{ page: '/', hits: 1 }] } });
});

test('--base-path moves the page, the API, its links and the WebSocket', async () => {
  const { url } = await server(folder(shopSql), '--base-path', 'team/shop');
  const { origin, pathname } = new URL(url);
  expect(pathname).toBe('/team/shop/');
  for (const path of ['/', '/team/shop'])
    expect(await call(`${origin}${path}?a=1`)).toMatchObject({ status: 307, headers: { location: '/team/shop/?a=1' } });
  for (const path of ['/api/v1/project', '/team/shopping/api/v1/project'])
    expect((await call(origin + path)).json).toMatchObject({ status: 404 });

  const files = [...(await call(url)).body.matchAll(/(?:src|href)="([^"]+)"/g)].map(([, path]) => new URL(path, url));
  expect(files.length).toBeGreaterThan(1);
  for (const file of files) expect((await call(file)).status, file.href).toBe(200);
  expect((await call(`${url}api/v1/schema/dashboard.json`)).json).toEqual(dashboardJsonSchema());

  await post(`${url}api/v1/streams/hits`, ndjson([hit('a'), hit('b')]));
  const { next: link } = (await call(`${url}api/v1/views/pages?limit=1&order=page`)).json;
  expect((await call(new URL(link, url))).json.rows).toEqual([{ page: 'b', hits: 1 }]);
  const { send, next } = await live(url.slice(0, -1));
  send({ id: 1, subscribe: 'pages' });
  expect((await next()).data.rows).toHaveLength(2);
});

test.each(['/a/../b/', '//a', '/a b/', 'http://127.0.0.1/a'])('--base-path %s is wrong usage', async (path) => {
  const { status, stderr } = await freshet(folder(shopSql), 'run', '--base-path', path);
  expect([status, stderr]).toEqual([2, expect.stringContaining('Write a path such as /shop/')]);
});
