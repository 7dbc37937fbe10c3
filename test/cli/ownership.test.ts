import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { call, events } from '../server/clients.ts';
import { eventually, freshet, rowsOf, server, start } from './binary.ts';
import { folder } from './folder.ts';

const files = { 'pipeline.sql': 'CREATE STREAM numbers (n INTEGER);', 'one.json': '{"n":1}' };
const countIn = async (project) => (await rowsOf(project, 'SELECT count(*) AS n FROM numbers'))[0].n;

test('a second run is refused, a busy port is named, and the first goes on until SIGINT', async () => {
  const project = folder(files);
  const first = await server(project);
  const [second, once, samePort] = await Promise.all([
    freshet(project, 'run', '--port', '0'),
    freshet(project, 'run', '--once'),
    freshet(project, 'run', '--port', new URL(first.url).port, '--data', 'other'),
  ]);
  const refusal = { status: 1, stdout: '', stderr: expect.stringContaining(`in use by process ${first.child.pid}`) };
  expect([second, once]).toEqual([refusal, refusal]);
  expect(samePort).toEqual({ status: 1, stdout: '', stderr: expect.stringMatching(/port \d+: it is in use/) });

  const { next } = await events(`${first.url}/api/v1/views/numbers`);
  expect((await next()).event).toBe('snapshot');
  expect((await first.stop('SIGINT')).status).toBe(0);
  expect(readdirSync(join(project, '.freshet'))).not.toContain('control');
});

test('short commands that start together all succeed', async () => {
  const project = folder(files);
  const results = await Promise.all([1, 2, 3, 4].map(() => freshet(project, 'load', 'numbers', 'one.json')));
  expect(results).toEqual(Array(4).fill({ status: 0, stdout: 'Added 1 row to numbers, 0 rejected\n', stderr: '' }));
  expect(await countIn(project)).toBe(4);
});

test('a long load outlives the server that it began with, and then answers other commands', async () => {
  const project = folder(files);
  const running = await server(project);
  const loading = start(project, ['load', 'numbers', '-']);
  loading.child.stdin.write('{"n":1}\n{"n":');
  await eventually(async () => expect((await call(`${running.url}/api/v1/views/numbers`)).json.rows).toHaveLength(1));
  expect((await running.stop('SIGTERM')).status).toBe(0);

  loading.child.stdin.write('2}\n');
  await eventually(() => expect(existsSync(join(project, '.freshet/control/socket'))).toBe(true));
  await eventually(async () => expect(await countIn(project)).toBe(2));
  expect(await loading.stop('SIGINT')).toEqual({
    status: 1,
    stdout: 'Added 2 rows to numbers, 0 rejected\n',
    stderr: 'error: interrupted\n',
  });
});
