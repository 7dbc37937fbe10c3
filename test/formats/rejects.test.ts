// Rejects in a whole project: read again after an edit, and erased.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { openProject } from '../delivery/project.ts';
import { batchOf, useDecoding } from './harness.ts';

const { parquet } = useDecoding();

function filesHolding(folder, text) {
  const files = readdirSync(join(folder, '.freshet'), { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  return files.map((file) => join(file.parentPath, file.name)).filter((path) => readFileSync(path).includes(text));
}

test('retry takes in the rejects of every format', async () => {
  const stream = (check, options = '') =>
    `CREATE STREAM s (path VARCHAR, status INTEGER, line VARCHAR, CHECK (${check})) ${options};`;
  const { freshet, edit } = await openProject(stream('false'));
  const batches = [
    batchOf('json', '{"path":"lines","status":1}\n{"status":"still bad"}'),
    batchOf('json', '[{\n"path": "array",\n"status": 2\n}]'),
    batchOf('csv', 'Title\nStatus;Path\n3;"two\nlines"\n'),
    batchOf('csv', Buffer.from('status,path\n4,caf\xe9', 'latin1')),
    batchOf('parquet', await parquet("SELECT 'parquet' AS path, 5 AS status")),
    batchOf('access_log', '::1 - - [14/Mar/2024:18:26:21 +0100] "GET /log HTTP/1.1" 200 1'),
    batchOf('logfmt', 'status=300 path="a b"'),
    batchOf('text', 'plain'),
  ];
  for (const batch of batches) expect(await freshet.push('s', batch)).toMatchObject({ accepted: 0 });
  expect(await edit(stream('true', "WITH (encoding = 'windows-1252')"))).toEqual([]);
  expect(await freshet.retry('s')).toMatchObject({ accepted: 8, rejected: 1 });
  const { rows } = await freshet.query('SELECT coalesce(path, line) AS text FROM s ORDER BY status');
  expect(rows.map(({ text }) => text)).toEqual([
    'lines',
    'array',
    'two\nlines',
    'café',
    'parquet',
    '/log',
    'a b',
    'plain',
  ]);
  expect((await freshet.query('SELECT raw, origin FROM freshet.rejects')).rows).toEqual([
    { raw: '{"status":"still bad"}', origin: 'input:2' },
  ]);
});

test('delete erases the rejects that match, and leaves no copy of the input', async () => {
  const { freshet, folder } = await openProject(
    `CREATE STREAM s (who VARCHAR, n INTEGER) WITH (on_violation = 'reject_batch');`,
  );
  await freshet.push('s', batchOf('json', '{"who":"other","n":"x"}\n{"who":"secret","n":"x"}\n{"who":"secret","n":1}'));
  await freshet.push('s', batchOf('json', `{"who":"secret","n":2}\n{"who":"other","n":3,"pad":"${'x'.repeat(2e6)}"}`));
  expect(await freshet.delete('s', "who = 'secret'")).toEqual({ rows: 1, rejects: 2, unrepaired: [] });
  expect((await freshet.query('SELECT raw FROM freshet.rejects')).rows).toEqual([{ raw: '{"who":"other","n":"x"}' }]);
  expect(filesHolding(folder, 'secret')).toEqual([]);
});

test('an idle decoder drops its copy of a large batch', async () => {
  const { freshet, folder } = await openProject('CREATE STREAM s (n INTEGER);');
  await freshet.push('s', batchOf('json', `{"n":1,"pad":"${'x'.repeat(2e6)}"}`));
  const copies = () => readdirSync(join(folder, '.freshet/scratch/decoders/0'));
  await vi.waitFor(() => expect(copies()).toEqual([]), { timeout: 60_000 });
});
