import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { VirtualClock } from '../../src/testing/virtual-clock.ts';
import { project } from '../engine/project.ts';
import { call, events, live } from '../server/clients.ts';
import { bearer, guarded, salesSql } from './tokens.ts';

const card = 'card-4111';
const derived = `
CREATE VIEW raws AS SELECT raw FROM freshet.rejects;
CREATE VIEW twice AS SELECT upper(raw) AS loud, raw FROM raws;
CREATE VIEW joined AS SELECT item, raw FROM totals, raws;
CREATE VIEW refused AS SELECT raw FROM freshet.sink_rejects;
CREATE QUERY nested() AS SELECT item, (SELECT max(raw) FROM twice) AS raw FROM totals;
CREATE QUERY caller() AS FROM nested();
CREATE QUERY tested(guess VARCHAR DEFAULT '') AS FROM totals WHERE EXISTS (FROM freshet.rejects WHERE raw > $guess);`;
const hidden = {
  views: ['freshet.rejects', 'Freshet.REJECTS', 'freshet.sink_rejects', 'raws', 'twice', 'joined', 'refused'],
  queries: ['nested', 'CALLER', 'tested'],
};

async function shop(sql) {
  const clock = new VirtualClock('2026-06-01T00:00:00Z');
  const opened = await project(salesSql + sql, { clock });
  await opened.freshet.push('sales', [
    { item: 'tea', amount: 1 },
    { item: 'tea', amount: card },
  ]);
  const { url } = await guarded(opened.freshet, { clock });
  const get = (who, path) => call(`${url}/api/v1/${path}`, { headers: bearer(who) });
  return { ...opened, clock, url, get };
}

test('a read token gets nothing that comes from rejects, by any route', async () => {
  const { url, get } = await shop(derived);
  const socket = await live(url, { headers: bearer('read') });
  for (const [collection, names] of Object.entries(hidden)) {
    for (const name of names) {
      const path = `${collection}/${name}`;
      expect((await get('admin', path)).status, name).toBe(200);
      expect((await get('read', path)).json, name).toMatchObject({
        status: 403,
        detail: expect.stringContaining('shows rejected rows'),
      });
      expect((await events(`${url}/api/v1/${path}`, { headers: bearer('read') })).response.statusCode).toBe(403);
      socket.send({ id: name, subscribe: name });
      expect(await socket.next()).toMatchObject({ id: name, event: 'error', data: { status: 403 } });
    }
  }
  expect((await get('admin', 'queries/caller')).body).toContain(card);
  for (const path of ['views/nested', 'queries/raws']) expect((await get('read', path)).status).toBe(403);

  const { relations, role } = (await get('read', 'project')).json;
  expect([role, ...relations.map(({ name }) => name)]).toEqual(['read', 'sales', 'totals', 'best', 'freshet.metrics']);
  expect(relations[0].counts).toEqual({ accepted: 1, rejected: 1 });
  expect((await get('admin', 'openapi.json')).body).toContain('/views/raws');
  expect((await get('read', 'openapi.json')).body).not.toContain('/views/raws');
});

test('its dashboards leave such panels out, and it is not shown the mistakes of an edit', async () => {
  const { root, freshet, edit, get } = await shop(derived);
  mkdirSync(join(root, 'dashboards'));
  writeFileSync(join(root, 'dashboards/quality.yaml'), 'panels: [{ type: table, from: raws }]');
  writeFileSync(
    join(root, 'dashboards/sales.yaml'),
    `controls: { item: { type: select, from: joined, default: tea } }
panels: [{ type: table, from: twice, width: 8 }, { type: table, from: totals, where: { item: $item }, width: 4 }]`,
  );
  expect(await freshet.reload()).toEqual([]);
  expect((await get('admin', 'dashboards')).json.dashboards).toHaveLength(2);
  expect((await get('read', 'dashboards')).json.dashboards).toMatchObject([
    { name: 'sales', controls: [{ type: 'value', default: 'tea' }], panels: [{ from: 'totals', width: 12 }] },
  ]);

  await edit(`${salesSql + derived} CREATE SINK k FROM totals WITH (password = 'hunter2')`);
  expect((await get('admin', 'project')).body).toContain('hunter2');
  expect((await get('read', 'project')).body).not.toContain('hunter2');
});

test('a subscription ends when an edit makes its view read rejects', async () => {
  const { url, edit } = await shop('CREATE VIEW notes AS SELECT item AS note FROM sales;');
  const [reader, admin] = await Promise.all(['read', 'admin'].map((who) => live(url, { headers: bearer(who) })));
  for (const socket of [reader, admin]) {
    socket.send({ id: 1, subscribe: 'notes' });
    expect((await socket.next()).data.rows).toMatchObject([{ note: 'tea' }]);
  }
  const stream = await events(`${url}/api/v1/views/notes`, { headers: bearer('read') });
  await stream.next();
  expect(await edit(`${salesSql} CREATE VIEW notes AS SELECT raw AS note FROM freshet.rejects;`)).toEqual([]);
  expect(JSON.stringify(await admin.next())).toContain(card);
  expect(await reader.next()).toMatchObject({ event: 'error', data: { status: 403 } });
  expect(await stream.next()).toMatchObject({ event: 'error', data: { status: 403 } });
});

test('the error of a view that fails on a reject does not reach it through the metrics', async () => {
  const { freshet, clock, get } = await shop('CREATE VIEW failing AS SELECT raw::INTEGER AS n FROM freshet.rejects;');
  await freshet.start();
  expect((await get('admin', 'views/failing')).body).toContain(card);
  await vi.waitFor(
    async () => {
      clock.advance(5000);
      await freshet.settle();
      const { json, body } = await get('read', 'views/freshet.metrics?where.name=failing');
      expect(json.rows.at(-1)?.error).toContain('it failed');
      expect(body).not.toContain(card);
    },
    { timeout: 60_000 },
  );
  expect((await get('read', 'project')).body).not.toContain(card);
});

test('the input that a source cannot read does not reach it through the error', async () => {
  const { root, freshet, clock, get } = await shop(
    "CREATE STREAM paid (n INTEGER) WITH (connector = 'file', path = 'paid.csv');",
  );
  writeFileSync(join(root, 'paid.csv'), `ann,${card}\nbob,card-5500\n`);
  await freshet.start();
  await vi.waitFor(
    async () => {
      clock.advance(5000);
      await freshet.settle();
      expect((await get('admin', 'project')).body).toContain(card);
      expect((await get('read', 'views/freshet.metrics?where.name=paid')).json.rows.at(-1)?.error).toBeTruthy();
    },
    { timeout: 60_000 },
  );
  const { relations } = (await get('read', 'project')).json;
  expect(relations.find(({ name }) => name === 'paid').source.error).toContain('FRESHET_TOKEN');
  for (const path of ['project', 'views/freshet.metrics']) expect((await get('read', path)).body).not.toContain(card);
});

test('a write token that mistypes a name learns only of what it can write to', async () => {
  const { url } = await shop(derived);
  const request = { method: 'POST', headers: { ...bearer('write'), 'content-type': 'application/json' }, body: '{}' };
  const { json } = await call(`${url}/api/v1/streams/something`, request);
  expect(json).toMatchObject({ status: 404, hint: 'use one of: sales' });
});
