import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Database } from '../../src/sql/database.ts';
import { readParquet } from '../../src/storage/parquet.ts';
import { start, urlOf } from '../cli/binary.ts';
import { startReceiver } from '../delivery/receiver.ts';
import { filesUnder } from '../delivery/table-feed.ts';
import { project } from '../engine/project.ts';
import { temporaryFolder, until } from './host.ts';
import { webServer } from './peers.ts';

const pipeline = `
  CREATE STREAM polled (n INTEGER) WITH (connector = 'poll', url = '\${FEED}', every = '50ms', headers = 'X-Key: \${KEY}');
  CREATE STREAM echoed (n INTEGER) WITH (connector = 'poll', url = '\${ECHO}', headers = 'X-Key: \${KEY}');
  CREATE STREAM stations (n INTEGER) WITH (connector = 'gbfs', url = '\${FEED}');
  CREATE STREAM filed (n INTEGER) WITH (connector = 'file', path = '\${FOLDER}/*.jsonl');
  CREATE STREAM absent (n INTEGER) WITH (connector = 'file', path = '\${FOLDER}/absent.csv');
  CREATE SINK refusing FROM polled WITH (connector = 'webhook', url = '\${ECHO}', headers = 'X-Key: \${KEY}');
  CREATE SINK failing FROM polled WITH (connector = 'webhook', url = '\${DOWN}', body = '{key: ''\${KEY}'', n: n}');
  CREATE SINK written FROM polled WITH (connector = 'lake', path = '\${FOLDER}/out');
  CREATE SINK blocked FROM polled WITH (connector = 'lake', path = '\${FOLDER}/in.jsonl/out');`;

async function contentsOf(folder) {
  const database = await Database.open();
  const connection = await database.connect();
  onTestFinished(() => {
    connection.close();
    database.close();
  });
  const texts = [];
  for (const path of filesUnder(folder)) {
    const rows = path.endsWith('.parquet')
      ? await connection.rows(`SELECT f::VARCHAR FROM ${readParquet([path])} f`)
      : [];
    texts.push([path, path + readFileSync(path, 'latin1') + JSON.stringify(rows)]);
  }
  return texts;
}

test('values from the environment reach the peers, but no log, error, answer or stored file', async () => {
  const site = await webServer(({ url, method, headers }, response) => {
    if (url.startsWith('/feed')) return [{ n: 1 }, { n: 'bad' }];
    if (url.startsWith('/down')) return void response.writeHead(503).end(url);
    response.writeHead(method === 'POST' ? 400 : 200, { 'content-type': 'text/csv' });
    response.end(`unknown key ${headers['x-key']}\n1\n`);
  });
  const folder = temporaryFolder();
  const env = {
    FEED: `${site.url.replace('//', '//user:hunter2-password@')}/feed?key=hunter2-query`,
    ECHO: `${site.url}/echo/hunter2-path`,
    DOWN: `${site.url}/down/hunter2-path`,
    KEY: 'hunter2-header',
    FOLDER: 'hunter2-folder',
  };
  mkdirSync(join(folder, env.FOLDER));
  writeFileSync(join(folder, env.FOLDER, 'in.jsonl'), '{"n":1}\n{"n":"bad"}\n');
  writeFileSync(join(folder, 'pipeline.sql'), pipeline);

  const server = start(folder, ['run', '--port', '0'], env);
  const url = await urlOf(server);
  const get = async (path) => (await fetch(new URL(`/api/v1/${path}`, url))).json();
  const answers = await until(async () => {
    const [info, rejects, refused] = await Promise.all(
      ['project', 'views/freshet.rejects', 'views/freshet.sink_rejects'].map(get),
    );
    const failing = [...info.relations, ...info.sinks].filter(({ source, error }) => error ?? source?.error);
    expect(failing.map(({ name }) => name).sort()).toEqual(['absent', 'blocked', 'echoed', 'failing', 'stations']);
    expect([rejects.rows.length, refused.rows.length]).toEqual([2, 1]);
    return [info, rejects, refused];
  });
  const served = await server.stop('SIGKILL');
  const killed = await contentsOf(join(folder, '.freshet'));
  const once = await start(folder, ['run', '--once'], env).ended;

  expect(served.stderr).toContain('${KEY}');
  expect(once.status).toBe(1);
  expect(JSON.stringify([answers, served, once])).not.toContain('hunter2');
  for (const [path, text] of [...killed, ...(await contentsOf(join(folder, '.freshet')))]) {
    expect(text.includes('hunter2'), path).toBe(false);
  }
  expect(site.requests.map(({ headers }) => headers['x-key'])).toContain(env.KEY);
});

test.each(['/hunter', '?hunter'])(
  "a refusal that quotes %s of the webhook's address is stored without its text",
  async (part) => {
    const receiver = await startReceiver();
    receiver.answer = (body) => [400, {}, body.includes('"n":1') ? 'no such token: hunter' : 'n is too large'];
    const { freshet, query } = await project(
      `CREATE STREAM e (n INTEGER); CREATE SINK hook FROM e WITH (connector = 'webhook', url = '\${HOOK}');`,
      { env: { HOOK: `${receiver.url}${part}` } },
    );
    await freshet.runOnce();
    await freshet.push('e', [{ n: 1 }, { n: 2 }]);
    await freshet.runOnce();
    expect(await query('SELECT reason FROM freshet.sink_rejects ORDER BY reason')).toEqual([
      { reason: 'the webhook answered 400' },
      { reason: 'the webhook answered 400: n is too large' },
    ]);
  },
);
