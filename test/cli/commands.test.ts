import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { freshet, rowsOf, server, start } from './binary.ts';
import { folder } from './folder.ts';

const pipeline = `
CREATE STREAM sales (item VARCHAR NOT NULL, amount INTEGER);
CREATE VIEW totals AS SELECT item, sum(amount) AS total FROM sales GROUP BY item;
`;

test.each(['without', 'with'])('the data commands work %s a running server', async (mode) => {
  const project = folder({
    'pipeline.sql': pipeline,
    'a.csv': 'amount,item\n1,tea\n2,"jam\nroll"\nlots,tea\n',
    'b.jsonl.gz': gzipSync('{"item":"tea","amount":10}\n{"item":"oat","amount":5}'),
  });
  const data = ['--data', join(project, 'deep'.repeat(40))];
  const running = mode === 'with' ? await server(project, ...data) : undefined;
  const run = (...args) => freshet(project, ...args, ...data);

  const loading = start(project, ['load', 'sales', 'a.csv', 'b.jsonl.gz', '-', ...data]);
  loading.child.stdin.end('{"item":"tea","amount":100}\n');
  expect(await loading.ended).toMatchObject({
    status: 0,
    stdout: 'Added 5 rows to sales, 1 rejected\n',
    stderr: expect.stringMatching(/a\.csv.*lots/),
  });
  expect(await run('delete', 'sales', '--where', "item = 'oat'")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Erased 1 row /),
  });
  expect(await run('retry', 'sales')).toMatchObject({ status: 0, stdout: 'Added 0 rows to sales, 1 rejected\n' });
  expect((await run('rebuild')).status).toBe(0);
  expect(await run('verify')).toMatchObject({ status: 0, stdout: 'totals: ok, 2 rows\n' });
  expect(await rowsOf(project, 'FROM totals ORDER BY total', ...data)).toEqual([
    { item: 'jam\nroll', total: 2 },
    { item: 'tea', total: 111 },
  ]);
  expect(await run('query', 'FROM absent')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('absent'),
  });
  if (running) expect(await running.stop('SIGTERM')).toMatchObject({ status: 0, stdout: `${running.url}\n` });
});

test('load cuts a large file between records, and loads nothing when a file is missing', async () => {
  const lines = Array.from({ length: 100_000 }, (_, n) => `${n},"${'x'.repeat(90)}\n${n % 3}"\n`);
  const project = folder({ 'pipeline.sql': pipeline, 'big.csv': `amount,item\n${lines.join('')}` });
  const missing = await freshet(project, 'load', 'sales', 'big.csv', 'absent.csv');
  expect(missing).toMatchObject({ status: 1, stderr: expect.stringContaining('cannot read "absent.csv"') });
  expect((await freshet(project, 'load', 'sales', 'big.csv')).stdout).toBe('Added 100,000 rows to sales, 0 rejected\n');
  expect(await rowsOf(project, 'SELECT count(*) AS items, sum(total) AS total FROM totals')).toEqual([
    { items: 3, total: (99_999 * 100_000) / 2 },
  ]);
});

test('load fails on a gzip file that is cut short', async () => {
  const project = folder({ 'pipeline.sql': pipeline, 'a.json.gz': gzipSync('{"item":"tea"}\n').subarray(0, 20) });
  const { status, stderr } = await freshet(project, 'load', 'sales', 'a.json.gz');
  expect([status, stderr]).toEqual([1, 'error: cannot read "a.json.gz": unexpected end of file\n']);
});

test('run --once goes on where it ended, without loading the server, and fails with a view', async () => {
  const project = folder({
    'pipeline.sql': `
      CREATE STREAM words (word VARCHAR) WITH (connector = 'file', path = 'in.jsonl');
      CREATE VIEW total AS SELECT sum(word::INTEGER) AS total FROM words;`,
    'in.jsonl': '{"word":"1"}\n{"word":"2"}\n',
    'spy.cjs': `process.on('exit', () => require('fs').writeFileSync('loaded', Object.keys(require.cache).join()));`,
  });
  const first = await start(project, ['run', '--once'], { NODE_OPTIONS: '--require ./spy.cjs' }).ended;
  expect(first).toEqual({ status: 0, stdout: expect.stringMatching(/^Read 2 rows in .*, 0 rejected\n$/), stderr: '' });
  expect(readFileSync(join(project, 'loaded'), 'utf8')).toMatch('duckdb');
  expect(readFileSync(join(project, 'loaded'), 'utf8')).not.toMatch('fastify');

  writeFileSync(join(project, 'in.jsonl'), '{"word":"three"}\n', { flag: 'a' });
  const second = await freshet(project, 'run', '--once');
  expect(second).toMatchObject({ status: 1, stdout: expect.stringMatching(/^Read 1 row in/) });
  expect(second.stderr.match(/^error: .*/gm)).toEqual([
    expect.stringMatching(/^error: the view "total" failed: Conv.*three/),
  ]);
  expect((await freshet(project, 'verify')).stdout).toMatch(/^total: failed: Conv.*three/);
});

test('check and explain describe a project, and every command shows its mistakes', async () => {
  const project = folder({
    'good/pipeline.sql': pipeline,
    'bad/pipeline.sql': pipeline.replace('sum(amount)', 'sum(price)'),
  });
  expect(await freshet(project, 'check', 'good')).toEqual({ status: 0, stdout: 'No mistakes found\n', stderr: '' });
  expect((await freshet(project, 'explain', 'good')).stdout).toMatch(/^totals\n {2}key: +item\n {2}stages: /);
  for (const args of [
    ['check', 'bad'],
    ['run', 'bad', '--port', '0', '--log-format', 'text'],
    ['query', 'SELECT 1', '--project', 'bad'],
  ]) {
    const { status, stdout, stderr } = await freshet(project, ...args);
    expect([status, stdout]).toEqual([1, '']);
    expect(stderr).toMatch(/^error: (?!error).*price.*pipeline\.sql:3:.*\^/s);
  }
});

test.each([
  ['FROM TUMBLE(sales, amount, INTERVAL 1 HOUR)', /^error: a window's time must be .* not INTEGER\n/],
  ['SELECT epoch_us(amount) FROM sales', /^error: "epoch_us" does not take \(INTEGER\)\n/],
  ['DELETE FROM sales', /^error: expected exactly one SELECT\n {2}hint: .*\n$/],
])('query names the mistake in %s', async (sql, message) => {
  const answer = await freshet(folder({ 'pipeline.sql': pipeline }), 'query', sql);
  expect(answer).toEqual({ status: 1, stdout: '', stderr: expect.stringMatching(message) });
});

test('query runs a named query, and takes SQL that starts with a comment', async () => {
  const project = folder({
    'pipeline.sql': `CREATE QUERY Twice(word VARCHAR, times INT DEFAULT 2) AS SELECT repeat($word, $times) AS text;`,
  });
  await server(project);
  expect(await rowsOf(project, 'FROM twice', '--param', 'word=a=')).toEqual([{ text: 'a=a=' }]);
  expect(await rowsOf(project, 'select * from twice();', '--param', 'word=b', '--param=times=3')).toEqual([
    { text: 'bbb' },
  ]);
  expect(await rowsOf(project, '-- one\nSELECT 1 AS n')).toEqual([{ n: 1 }]);
  expect(await rowsOf(project, "SELECT upper(text) AS t FROM twice('a')", '--param=times=1')).toEqual([{ t: 'A' }]);
  expect((await freshet(project, 'query', 'FROM twice')).stderr).toMatch(/^error: "Twice" needs the parameter "word"/);
  expect((await freshet(project, 'query', 'SELECT 1', '--param', 'a=1')).status).toBe(2);
});

test.each([
  [[], 'Usage'],
  [['query', 'FROM q', '--param', 'a'], 'name=value'],
  [['frobnicate'], 'unknown command'],
  [['query'], 'sql'],
  [['query', 'SELECT 1', '--format', 'xml'], 'table, json, csv'],
  [['load', 'sales', '-', '--format', 'xml'], 'access_log'],
  [['delete', 'sales'], '--where'],
  [['run', '--port', '70000'], '65535'],
  [['run', '--once', '--port', '1'], '--once'],
  [['run', '--host', '0.0.0.0'], 'loopback'],
])('%j is wrong usage', async (args, cause) => {
  expect(await freshet(folder(), ...args)).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(cause) });
});

test('--help goes to standard output', async () => {
  expect(await freshet(folder(), '--help')).toEqual({ status: 0, stdout: expect.stringMatching(/^Usage/), stderr: '' });
});
