// `freshet run` as a service manager and a monitor see it.
import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { expect, test } from 'vitest';
import { startReceiver } from '../delivery/receiver.ts';
import { call, events, live, ndjson, post } from '../server/clients.ts';
import { eventually, freshet, rowsOf, server, start, urlOf } from './binary.ts';
import { folder } from './folder.ts';

const pipeline = `CREATE STREAM events (id INTEGER NOT NULL); CREATE VIEW total AS SELECT count(*) AS n FROM events;`;

test('on SIGTERM it answers what has begun, ends subscriptions, and keeps exactly what it acknowledged', async () => {
  const project = folder({ 'pipeline.sql': pipeline });
  const running = await server(project);
  const stream = `${running.url}/api/v1/streams/events`;
  const { response } = await events(`${running.url}/api/v1/views/total`);
  const subscription = finished(response.resume());
  const goodbye = once((await live(running.url)).socket, 'close');
  const upload = request(stream, {
    method: 'POST',
    headers: { 'content-type': 'application/x-ndjson', expect: '100-continue' },
  });
  await once(upload, 'continue');
  upload.write('{"id":-1}\n');

  const acknowledged = [-1, -2];
  let next = 0;
  const write = async () => {
    for (;;) {
      const id = next++;
      const { status } = await post(stream, ndjson([{ id }]));
      if (status !== 200) return status;
      if (acknowledged.push(id) === 40) running.child.kill('SIGTERM');
    }
  };
  expect(await Promise.all([write(), write(), write(), write()])).toEqual([503, 503, 503, 503]);
  expect((await call(`${running.url}/healthz`)).status).toBe(503);
  upload.end('{"id":-2}\n');
  expect(await json((await once(upload, 'response'))[0])).toMatchObject({ accepted: 2 });

  await subscription;
  expect((await goodbye)[0]).toBe(1001);
  expect((await running.ended).status).toBe(0);
  const stored = await rowsOf(project, 'SELECT id FROM events ORDER BY id');
  expect(stored.map(({ id }) => id)).toEqual(acknowledged.sort((a, b) => a - b));
});

test('off a terminal it logs JSON lines without secrets, and serves its counters to Prometheus', async () => {
  const receiver = await startReceiver();
  receiver.answer = () => [400, {}, 'no\n\u001b[2Jentry for s3cret-0123456789'];
  const project = folder({
    'pipeline.sql': `${pipeline} CREATE STREAM "été 2" (n INTEGER);
      CREATE SINK hook FROM events WITH (connector = 'webhook', url = '${receiver.url}', headers = 'Authorization: \${KEY}');`,
  });
  const running = start(project, ['run', '--port', '0'], { KEY: 's3cret-0123456789' });
  const url = await urlOf(running);
  await post(`${url}/api/v1/streams/events`, ndjson([{ id: 1 }, { id: 2 }, { id: 'x' }]));
  await call(`${url}/api/v1/views/total`);
  const scrape = async () => (await call(`${url}/metrics`)).body.split('\n');
  expect((await call(`${url}/metrics`)).headers['content-type']).toMatch(/^text\/plain; version=0\.0\.4/);
  expect(await scrape()).toEqual(
    expect.arrayContaining([
      '# TYPE freshet_rows_total counter',
      'freshet_rows_total{kind="stream",name="events"} 2',
      'freshet_rows_total{kind="stream",name="été 2"} 0',
      'freshet_rejected_rows_total{kind="stream",name="events"} 1',
      'freshet_failing{kind="view",name="total"} 0',
      'freshet_edit_refused 0',
      expect.stringMatching(/^process_resident_memory_bytes \d{8,}$/),
    ]),
  );
  await eventually(async () =>
    expect(await scrape()).toContain('freshet_rejected_rows_total{kind="sink",name="hook"} 2'),
  );

  const { stderr } = await running.stop('SIGTERM');
  const lines = stderr.trimEnd().split('\n').map(JSON.parse);
  const time = expect.stringMatching(/^\d{4}-.*Z$/);
  expect(lines).toContainEqual({ time, level: 'warn', message: expect.stringContaining('entry for ${KEY}') });
  expect(lines.at(-1)).toEqual({ time, level: 'info', message: 'stopped' });
  expect(stderr).not.toMatch('s3cret');
});

test('backup works with and without a server, and --data opens the copy', async () => {
  const project = folder({ 'pipeline.sql': pipeline });
  const running = await server(project, '--log-format', 'text', '--memory-limit', '200MB');
  await post(`${running.url}/api/v1/streams/events`, ndjson([{ id: 1 }]));
  expect(await freshet(project, 'backup', 'first')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Copied/),
  });
  await post(`${running.url}/api/v1/streams/events`, ndjson([{ id: 2 }]));
  expect((await running.stop('SIGKILL')).stderr).not.toMatch('{"time"');
  expect(await freshet(project, 'backup', 'first')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching('is taken'),
  });
  expect(await freshet(folder(), 'backup', join(project, 'second'), '--project', project)).toMatchObject({ status: 0 });
  const totals = await Promise.all(['first', 'second'].map((data) => rowsOf(project, 'FROM total', '--data', data)));
  expect(totals).toEqual([[{ n: 1 }], [{ n: 2 }]]);
});

test('a slip in --data does not pass for a sound backup, or for an erasure', async () => {
  const project = folder({ 'pipeline.sql': pipeline });
  for (const command of [['verify'], ['rebuild'], ['retry', 'events'], ['delete', 'events', '--where', 'true']]) {
    const { status, stderr } = await freshet(project, ...command, '--data', 'slip');
    expect([status, stderr]).toEqual([1, expect.stringContaining('error: "slip" holds no data')]);
  }
  const { status, stderr } = await freshet(project, 'query', 'FROM total', '--data', 'slip');
  expect([status, stderr]).toEqual([0, 'warning: "slip" holds no data\n']);
});

test('a memory limit that is no size is wrong usage', async () => {
  const { status, stderr } = await freshet(folder({ 'pipeline.sql': pipeline }), 'run', '--memory-limit', '512');
  expect(status).toBe(2);
  expect(JSON.parse(stderr).message).toMatch('the memory limit "512" is not a size of 64MB or more');
});

test('what keeps it from starting is logged in the format of the log', async () => {
  const project = folder({ 'pipeline.sql': 'CREATE VIEW v AS FROM nowhere;' });
  const [logged, text] = await Promise.all([freshet(project, 'run'), freshet(project, 'run', '--log-format', 'text')]);
  expect([logged.status, text.status]).toEqual([1, 1]);
  expect(text.stderr).toMatch(/^error: .*nowhere.*pipeline\.sql:1.*\^/s);
  expect(JSON.parse(logged.stderr)).toEqual({
    time: expect.any(String),
    level: 'error',
    message: text.stderr.trimEnd(),
  });
});
