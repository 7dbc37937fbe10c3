import { execFile, execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { eventually, rowsOf, server, start } from '../cli/binary.ts';
import { folder } from '../project/folder.ts';
import { post } from '../server/clients.ts';
import { endless } from './site.ts';

const pipeline = 'CREATE STREAM hits (n INTEGER);';
const slow = `SELECT ${endless.replace("'a'", 'chr(97 + n)')} FROM hits`;

async function served() {
  const root = folder(pipeline);
  const running = await server(root);
  await post(`${running.url}/api/v1/streams/hits`, '{"n": 1}\n{"n": 2}');
  const url = `${running.url}/api/v1/sql`;
  const queries = () => readdirSync(join(root, '.freshet', 'scratch')).filter((name) => name.startsWith('sql-'));
  return {
    ...{ root, running, url },
    ask: (body) => post(url, JSON.stringify(body), 'application/json'),
    runs: (count) => eventually(() => expect(queries()).toHaveLength(count)),
  };
}

/** The processes that have not ended, as their ids and those of their parents. */
function processes() {
  const lines = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat='], { encoding: 'utf8' }).trim().split('\n');
  return lines.map((line) => line.trim().split(/\s+/)).filter(([, , state]) => !state.startsWith('Z'));
}

test('the endpoint answers like a view, and refuses with a problem', async () => {
  const { ask, url } = await served();
  const { status, json } = await ask({ sql: 'FROM hits' });
  expect([status, json]).toEqual([200, { columns: [{ name: 'n', type: 'INTEGER' }], rows: [{ n: 1 }, { n: 2 }] }]);
  expect((await ask({ sql: 'FROM hits', limit: 2 })).json).toEqual(json);
  expect((await ask({ sql: 'FROM hits', limit: 1 })).json).toEqual({ ...json, rows: [{ n: 1 }], truncated: true });
  const zipped = await post(url, gzipSync('{"sql": "FROM hits"}'), 'application/json', { 'content-encoding': 'gzip' });
  expect(zipped.json).toEqual(json);

  const wrong = await ask({ sql: 'SELECT nn FROM hits' });
  expect(wrong.headers['content-type']).toContain('application/problem+json');
  expect(wrong.json).toEqual({
    ...{ title: 'Bad Request', status: 400, detail: 'unknown column "nn"', hint: 'did you mean "n"?' },
    position: { line: 1, column: 8, start: 7, end: 9 },
  });
  for (const [body, status, detail] of [
    ['SELECT 1', 400, 'cannot read the body'],
    ['{}', 400, 'cannot read "sql"'],
    ['{"sql": "SELECT 1", "limits": {}}', 400, '"limits"'],
    ['{"sql": "SELECT 1", "limit": 0}', 400, 'positive whole number'],
    ['{"sql": "FROM range(100001)"}', 413, 'over 100000 rows'],
    [JSON.stringify({ sql: ' '.repeat(2 ** 20) }), 413, '1 MiB'],
  ])
    expect((await post(url, body, 'application/json')).json).toMatchObject({
      status,
      detail: expect.stringContaining(detail),
    });
  expect((await post(url, '{"sql": "SELECT 1"}', 'text/plain', { origin: 'http://localhost:1' })).status).toBe(403);
});

test('two queries run and eight wait, and a client that hangs up ends its query', async () => {
  const { ask, url, runs, root } = await served();
  const hangUp = new AbortController();
  const send = () => fetch(url, { method: 'POST', body: JSON.stringify({ sql: slow }), signal: hangUp.signal });
  const refused = await Promise.race(Array.from({ length: 11 }, () => send().catch(() => undefined)));
  expect([refused.status, refused.headers.get('retry-after')]).toEqual([429, '1']);
  await runs(2);
  // The command has places of its own.
  expect(await rowsOf(root, 'SELECT count(*) AS n FROM hits')).toEqual([{ n: 2 }]);
  hangUp.abort();
  await runs(0);
  expect((await ask({ sql: 'SELECT 1' })).status).toBe(200);
});

test("a command's query ends with the command, with the server's stop and with its death", async () => {
  const { root, running, runs } = await served();
  const command = start(root, ['query', slow]);
  await runs(1);
  await command.stop('SIGKILL');
  await runs(0);

  const waiting = start(root, ['query', slow]);
  await runs(1);
  expect((await running.stop('SIGTERM')).status).toBe(0);
  expect((await waiting.ended).stderr).toContain('the query was cancelled');

  const alone = start(root, ['query', slow]);
  await runs(1);
  const [[sandbox]] = processes().filter(([, parent]) => parent === String(alone.child.pid));
  await alone.stop('SIGKILL');
  await eventually(() => expect(processes().map(([id]) => id)).not.toContain(sandbox));
});

test('the built library runs a query in a child process of its own', async () => {
  const program = `const { open } = await import(${JSON.stringify(new URL('../../dist/node/index.js', import.meta.url))});
    const freshet = await open(${JSON.stringify(folder(pipeline))});
    console.log((await freshet.query('SELECT count(*) AS n FROM hits')).json);
    await freshet.close();`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', program]);
  expect(stdout).toBe('[{"n":0}]\n');
});
