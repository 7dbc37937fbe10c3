import { cpSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { sinkConnectors } from '../../src/connectors/sinks.ts';
import { checkSink } from '../../src/delivery/sink.ts';
import { filesUnder, lakeFiles, signal, TableFeed } from './table-feed.ts';

const lakeOf = (feed) => join(feed.folder, 'lake');
const names = (feed) => lakeFiles(lakeOf(feed)).map((path) => relative(lakeOf(feed), path));
/** A file that is replaced gets another inode or time. */
const versions = (feed) => lakeFiles(lakeOf(feed)).map((path) => `${statSync(path).ino} ${statSync(path).mtimeMs}`);
const arrive = (feed, from, to) => feed.change(`INSERT INTO t SELECT i, i, i FROM range(${from}, ${to}) r(i)`);
const numbers = (count) => Array.from({ length: count }, (_, n) => ({ n }));

test('many small syncs fill few files', async () => {
  const feed = await TableFeed.create('n INTEGER', { axis: 'arrival' });
  const sink = await feed.open('lake', { path: 'lake', file_rows: 50 });
  for (let from = 0; from < 120; from += 10) {
    await arrive(feed, from, from + 10);
    feed.asked = [];
    await sink.sync(signal);
    if (from > 0) expect(feed.asked.every((range) => range.from === from)).toBe(true);
  }
  expect(names(feed)).toEqual(['out-000000.parquet', 'out-000001.parquet', 'out-000002.parquet']);
  expect(filesUnder(lakeOf(feed))).toHaveLength(3);
  expect(await feed.lake()).toEqual(numbers(120));
});

test('a late row replaces only its own file, and a restart or an edit without effect replaces none', async () => {
  const feed = await TableFeed.create('n INTEGER', { axis: 'window' });
  await feed.change('INSERT INTO t SELECT i, i, i // 10 FROM range(300) r(i)');
  const options = { path: 'lake', file_rows: 100 };
  const sink = await feed.open('lake', options);
  await sink.sync(signal);
  const before = versions(feed);
  expect(before).toHaveLength(3);

  await feed.change('UPDATE t SET n = -1 WHERE n = 150');
  feed.asked = [];
  await sink.sync(signal);
  const revised = versions(feed);
  expect(revised.map((version, index) => version === before[index])).toEqual([true, false, true]);
  expect(feed.asked.every(({ from, to }) => from === 10 && to === 19)).toBe(true);

  await feed.edit('SELECT 1');
  await (await feed.open('lake', options)).sync(signal);
  expect(versions(feed)).toEqual(revised);
});

test('an empty list that becomes NULL is a change', async () => {
  const feed = await TableFeed.create('items INTEGER[]');
  await feed.change(`INSERT INTO t VALUES ([], 'a', 0)`);
  const sink = await feed.open('lake', { path: 'lake' });
  await sink.sync(signal);
  await feed.change('UPDATE t SET items = NULL');
  await sink.sync(signal);
  expect(await feed.lake()).toEqual([{ items: null }]);
});

test('files hold the columns of the view, in portable types', async () => {
  const feed = await TableFeed.create(`total HUGEINT, nested STRUCT("a b" HUGEINT[]), id UUID, ts TIMESTAMPTZ`);
  await feed.change(`INSERT INTO t VALUES (12345678901234567890123, {'a b': [1]}, uuid(), now(), 'a', 0)`);
  await (await feed.open('lake', { path: 'lake' })).sync(signal);
  expect(await feed.sql.describe(`FROM '${lakeOf(feed)}/*.parquet'`)).toEqual([
    { name: 'total', type: 'DECIMAL(38,0)' },
    { name: 'nested', type: 'STRUCT("a b" DECIMAL(38,0)[])' },
    { name: 'id', type: 'VARCHAR' },
    { name: 'ts', type: 'TIMESTAMP WITH TIME ZONE' },
  ]);
  expect(await feed.lake('total::VARCHAR AS total')).toEqual([{ total: '12345678901234567890123' }]);
});

test('any text can be a partition', async () => {
  const exact = ['a/b', '..', '../../up', 'x=y', '50%', '%2F', 'a+b c', "it's", '*[?', 'é北', 'NULL', 'a\\b\n', null];
  const texts = [...exact, '__HIVE_DEFAULT_PARTITION__', '', 'long'.repeat(100), '北'.repeat(300)];
  const feed = await TableFeed.create('n INTEGER, "the text" VARCHAR', { axis: 'arrival' });
  const sink = await feed.open('lake', { path: 'lake', partition_by: 'The Text' });
  for (const round of [0, 100]) {
    for (const [n, text] of texts.entries()) {
      await feed.sql.run('INSERT INTO t VALUES ($1, $2, $1, $1)', [round + n, text]);
    }
    await feed.change('UPDATE t SET n = n');
    await sink.sync(signal);
  }
  expect(await feed.lake()).toEqual(await feed.sql.rows('SELECT n, "the text" FROM t ORDER BY n'));
  expect(names(feed).map((name) => name.split('/').length)).toEqual(Array(texts.length - 1).fill(2));
  const fromFolders = await feed.sql.rows(
    `SELECT "the text" AS text FROM read_parquet('${lakeOf(feed)}/**/*.parquet', hive_partitioning = true)
     WHERE n < ${exact.length} ORDER BY n`,
  );
  expect(fromFolders.map(({ text }) => text)).toEqual(exact);
});

test("a partition that empties is removed, and other people's files are not", async () => {
  const feed = await TableFeed.create('n INTEGER, part VARCHAR');
  mkdirSync(join(lakeOf(feed), 'part=a'), { recursive: true });
  const theirs = ['notes.txt', 'part=a/data_0.parquet', 'part=a/other-000000.parquet'];
  for (const name of theirs) writeFileSync(join(lakeOf(feed), name), 'theirs');
  await feed.change(`INSERT INTO t VALUES (1, 'a', '1', 0), (2, 'b', '2', 0)`);
  const sink = await feed.open('lake', { path: 'lake', partition_by: 'part' });
  await sink.sync(signal);
  await feed.change('DELETE FROM t');
  await sink.sync(signal);
  expect(filesUnder(lakeOf(feed))).toEqual(theirs.map((name) => join(lakeOf(feed), name)));
  expect(() => statSync(join(lakeOf(feed), 'part=b'))).toThrow('ENOENT');
});

test('new columns or partitions rewrite the lake, and expired rows stay', async () => {
  const feed = await TableFeed.create('n INTEGER', { axis: 'arrival', expires: true });
  await arrive(feed, 0, 6);
  await (await feed.open('lake', { path: 'lake', file_rows: 2 })).sync(signal);
  await feed.expireThrough(2);
  await feed.edit('ALTER TABLE t ADD COLUMN odd BOOLEAN; UPDATE t SET odd = n % 2 = 1');
  const options = { path: 'lake', partition_by: 'odd' };
  await (await feed.open('lake', options)).sync(signal);
  const sink = await feed.open('lake', options);
  await sink.sync(signal);
  const rows = await feed.sql.rows(
    `FROM read_parquet('${lakeOf(feed)}/**/*.parquet', union_by_name = true, hive_partitioning = false) ORDER BY n`,
  );
  expect(rows).toEqual(numbers(6).map(({ n }) => ({ n, odd: n < 3 ? null : n % 2 === 1 })));
  expect(await sink.forget()).toEqual([expect.stringContaining('retention')]);
});

test('retention that an edit adds loses nothing', async () => {
  const feed = await TableFeed.create('n INTEGER', { axis: 'window' });
  await arrive(feed, 0, 6);
  await (await feed.open('lake', { path: 'lake' })).sync(signal);
  feed.expires = true;
  const sink = await feed.open('lake', { path: 'lake' });
  expect(sink.deliveredThrough).toBe(-Infinity);
  await sink.sync(signal);
  await feed.expireThrough(sink.deliveredThrough);
  await arrive(feed, 6, 8);
  await sink.sync(signal);
  expect(await feed.lake()).toEqual(numbers(8));
});

test('a lake that was deleted is written again', async () => {
  const feed = await TableFeed.create('n INTEGER', { axis: 'arrival' });
  await arrive(feed, 0, 5);
  await (await feed.open('lake', { path: 'lake' })).sync(signal);
  rmSync(lakeOf(feed), { recursive: true });
  await (await feed.open('lake', { path: 'lake' })).sync(signal);
  expect(await feed.lake()).toEqual(numbers(5));
});

test.each(['lost', 'restored from a backup'])(
  'with progress %s, no row shows twice and no file is lost',
  async (how) => {
    const feed = await TableFeed.create('n INTEGER', { axis: 'arrival' });
    const state = join(feed.folder, 'state');
    const sink = await feed.open('lake', { path: 'lake' });
    await arrive(feed, 0, 5);
    await sink.sync(signal);
    cpSync(state, `${state}.backup`, { recursive: true });
    await arrive(feed, 5, 50);
    await sink.sync(signal);
    rmSync(state, { recursive: true });
    if (how !== 'lost') cpSync(`${state}.backup`, state, { recursive: true });
    await (await feed.open('lake', { path: 'lake' })).sync(signal);
    expect(await feed.lake()).toEqual(numbers(50));
    expect(filesUnder(lakeOf(feed)).filter((path) => path.endsWith('.superseded'))).toHaveLength(1);
    expect(feed.warnings).toEqual([expect.stringContaining('.superseded')]);
  },
);

test('a secret path is in neither errors nor progress, and the sink goes on once it can write', async () => {
  const feed = await TableFeed.create('n INTEGER', { axis: 'arrival' });
  await arrive(feed, 0, 3);
  writeFileSync(lakeOf(feed), 'in the way');
  const sink = await feed.open('lake', { path: 'lake/hunter2' });
  await expect(sink.sync(signal)).rejects.toThrow('lake/***');
  rmSync(lakeOf(feed));
  await sink.sync(signal);
  expect(await feed.lake()).toEqual(numbers(3));
  expect(readFileSync(join(feed.folder, 'state/progress.json'), 'utf8')).not.toContain('hunter2');
});

test('progress of another format version is refused', async () => {
  const feed = await TableFeed.create('n INTEGER');
  mkdirSync(join(feed.folder, 'state'));
  writeFileSync(join(feed.folder, 'state/progress.json'), '{"version": 99}');
  await expect((await feed.open('lake', { path: 'lake' })).sync(signal)).rejects.toThrow('format version 99');
});

test('mistakes are named together', async () => {
  const feed = await TableFeed.create('n INTEGER, tags VARCHAR[]');
  const options = sinkConnectors.lake.options.parse({ path: 'lake', partition_by: 'yaer, n, N, tags' });
  const mistakes = await checkSink(feed.sql, { connector: 'lake', options, key: ['n'] }, feed);
  expect(mistakes.map(({ message }) => message)).toEqual([
    'partition_by names "yaer", which is not a column',
    'partition_by names "N" twice',
    'partition_by names "tags", and a VARCHAR[] cannot name a folder',
    'a lake holds every row, so it takes no key',
  ]);
  expect(sinkConnectors.lake.options.safeParse({ path: 's3://bucket/lake' }).success).toBe(false);
});

test('a large partitioned batch is written in slices, and ends as one file for each partition', async () => {
  const feed = await TableFeed.create('n INTEGER, part INTEGER', { axis: 'arrival' });
  await feed.change('INSERT INTO t SELECT i, i % 3, i, i FROM range(100) r(i)');
  await (await feed.open('lake', { path: 'lake', partition_by: 'part', file_rows: 10 })).sync(signal);
  expect(feed.asked.filter(({ from, to }) => to - from < 20).length).toBeGreaterThan(2);
  expect(names(feed).map((name) => name.split('/')[0])).toEqual(['part=0', 'part=1', 'part=2']);
  expect(await feed.lake('n')).toEqual(numbers(100));
});

test('expired rows survive the revision of a file of many row groups', async () => {
  const feed = await TableFeed.create('n INTEGER, w INTEGER', { axis: 'window', expires: true });
  await feed.sql.run('SET preserve_insertion_order = false');
  await feed.edit('INSERT INTO t SELECT i, i % 7, i, i % 7 FROM range(500000) r(i)');
  const sink = await feed.open('lake', { path: 'lake' });
  await sink.sync(signal);
  await feed.expireThrough(2);
  await feed.edit('DELETE FROM t WHERE w = 5');
  await sink.sync(signal);
  const summary = 'w::INTEGER AS w, count(*) AS rows, sum(n) AS total';
  expect(await feed.sql.rows(`SELECT ${summary} FROM '${lakeOf(feed)}/*.parquet' GROUP BY 1 ORDER BY 1`)).toEqual(
    await feed.sql.rows(
      `SELECT ${summary} FROM (SELECT i AS n, i % 7 AS w FROM range(500000) r(i)) WHERE w <> 5 GROUP BY 1 ORDER BY 1`,
    ),
  );
});

test('a restart without new rows leaves the last file alone', async () => {
  const feed = await TableFeed.create('n INTEGER', { axis: 'arrival' });
  await arrive(feed, 0, 5);
  await (await feed.open('lake', { path: 'lake' })).sync(signal);
  const before = versions(feed);
  await (await feed.open('lake', { path: 'lake' })).sync(signal);
  expect(versions(feed)).toEqual(before);
});
