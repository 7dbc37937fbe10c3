import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../src/client/node.ts';
import { eventually, launch, urlOf } from '../cli/binary.ts';
import { pipeline } from './project.ts';

const env = { FRESHET_TOKEN: 'all-??>>~~0123456789', FRESHET_WRITE_TOKEN: 'write-0123456789abc' };
let directory;
let running;
let url;

async function boot(port = '0') {
  running = launch(directory, ['run', '--port', port, '--base-path', '/shop/'], env);
  url = await urlOf(running);
}

beforeAll(async () => {
  directory = mkdtempSync(join(tmpdir(), 'freshet-'));
  writeFileSync(join(directory, 'pipeline.sql'), pipeline);
  await boot();
  return async () => {
    await running.stop('SIGKILL');
    rmSync(directory, { recursive: true });
  };
});

function client(options = {}) {
  const freshet = createClient(url, { token: env.FRESHET_TOKEN, ...options });
  onTestFinished(() => freshet.close());
  return freshet;
}

test('writes rows, and reads them through views, queries and SQL', async () => {
  const freshet = client({ gzip: true });
  const ts = new Date('2026-01-01T00:00:05Z');
  const rows = [1, 2, 3, 200].map((amount) => ({ item: 'thé & 茶', amount, serial: 2n ** 60n, ts }));
  expect(await freshet.push('sales', [...rows, { amount: 1 }])).toMatchObject({ accepted: 4, rejected: 1 });
  const where = { item: 'thé & 茶' };
  const amounts = async (reading) => (await reading.all()).map(({ amount }) => amount);

  expect(await freshet.view('sales', { where, columns: ['serial', 'ts'], limit: 1 }).all()).toEqual([
    { serial: '1152921504606846976', ts: '2026-01-01T00:00:05.000Z' },
  ]);
  expect(await amounts(freshet.view('sales', { where, order: ['-amount'], limit: 3, pageSize: 2 }))).toEqual([
    200, 3, 2,
  ]);
  expect(await amounts(freshet.view('sales', { search: '茶', range: { column: 'ts', until: ts } }))).toEqual([]);
  expect(await amounts(freshet.query('sold', where, { pageSize: 1 }))).toEqual([3, 2, 1]);
  expect(await amounts(freshet.query('sold', { ...where, limit: 2 }, { limit: 1 }))).toEqual([2]);
  expect(await freshet.query('recent', { since: ts }).all()).toEqual([{ sales: 4 }]);
  expect(await freshet.query('recent', {}, { range: { since: new Date(+ts + 1) } }).all()).toEqual([{ sales: 0 }]);
  expect(await freshet.sql('SELECT amount FROM sales ORDER BY 1', { limit: 1 })).toMatchObject({
    rows: [{ amount: 1 }],
    truncated: true,
  });

  for (const _ of [1, 2])
    await freshet.push('café stock', [{ item: 'tea', 'in store': 1 }], { idempotencyKey: '茶 1' });
  await expect(freshet.push('café stock', [], { idempotencyKey: '茶 1' })).rejects.toMatchObject({ status: 422 });
  expect(await freshet.view('café stock').all()).toEqual([{ item: 'tea', 'in store': 1 }]);
});

test('a refusal comes with its cause, also to a subscription', async () => {
  await expect(client().view('total').all()).rejects.toMatchObject({
    name: 'RequestError',
    status: 404,
    hint: expect.stringContaining('totals'),
  });
  await expect(client().sql('SELECT nothing')).rejects.toMatchObject({ status: 400, position: { line: 1, column: 8 } });
  for (const [token, name, status] of [
    ['wrong', 'totals', 401],
    [env.FRESHET_WRITE_TOKEN, 'totals', 403],
    [env.FRESHET_TOKEN, 'total', 404],
  ]) {
    const error = await new Promise((onError) => client({ token }).view(name).subscribe({ onError }));
    expect(error.status).toBe(status);
  }
});

test("a subscription keeps its rows in the order asked for, or in a query's own", async () => {
  const freshet = client();
  const top = freshet.view('totals', { search: 'jam', order: ['-most'], columns: ['item'], limit: 2 }).subscribe();
  const sold = freshet.query('sold', { item: 'jam a' }).subscribe();
  await eventually(() => expect([top.status, sold.status]).toEqual(['live', 'live']));
  for (const [item, amount, items, amounts] of [
    ['jam a', 1, 'jam a', '1'],
    ['jam b', 5, 'jam b,jam a', '1'],
    ['jam c', 3, 'jam b,jam c', '1'],
    ['jam a', 9, 'jam a,jam b', '9,1'],
    ['jam a', 4, 'jam a,jam b', '9,4,1'],
  ]) {
    await freshet.push('sales', [{ item, amount }]);
    const shown = () => [top.rows.map((row) => row.item).join(), sold.rows.map((row) => row.amount).join()];
    await eventually(() => expect(shown()).toEqual([items, amounts]));
  }
});

test.each(['SIGKILL', 'SIGTERM'])(
  'through a %s that loses an answer, each row is stored once and in order',
  async (signal) => {
    const before = (await client().view('numbers').all()).length;
    let posts = 0;
    let restarted;
    const freshet = client({
      async fetch(target, request) {
        const response = await fetch(target, request);
        if (request.method !== 'POST' || ++posts !== 3) return response;
        await running.stop(signal);
        restarted = boot(new URL(url).port);
        throw new Error('the answer was lost');
      },
    });
    const statuses = [];
    const live = freshet.view('numbers').subscribe({ onStatus: (status) => statuses.push(status) });
    await eventually(() => expect(live.status).toBe('live'));
    const writer = freshet.writer('numbers', { batchRows: 100 });
    const rows = Array.from({ length: before + 1000 }, (_, n) => ({ n }));
    for (const row of rows.slice(before)) await writer.write(row);
    expect(await writer.flush()).toEqual({ accepted: 1000, rejected: 0 });
    await restarted;
    expect(await freshet.view('numbers', { pageSize: 300 }).all()).toEqual(rows);
    await eventually(() => expect(live.rows.map(({ n }) => ({ n }))).toEqual(rows));
    expect(statuses).toEqual(['live', 'stale', 'live']);
  },
);

test('a program ends by itself once it has closed the client', async () => {
  const program = `import { createClient } from 'freshet-sql/client';
    const freshet = createClient(process.argv[1], { token: process.env.TOKEN });
    freshet.view('absent').subscribe({ onError: () => freshet.query('recent', { since: '2999-01-01' }).subscribe({
      onRows(rows) { console.log(JSON.stringify(rows)); freshet.close(); } }) });`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', program, url], {
    cwd: import.meta.dirname,
    env: { TOKEN: env.FRESHET_TOKEN },
  });
  expect(stdout).toBe('[{"sales":0}]\n');
});
