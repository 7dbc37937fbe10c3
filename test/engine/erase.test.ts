import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startReceiver } from '../delivery/receiver.ts';
import { folder } from '../project/folder.ts';
import { bulk, plainDuckDB, project } from './project.ts';

const marker = 'zq7planted';

/** A file's bytes, and what they decode to. */
async function contents(path, duckdb) {
  const bytes = readFileSync(path, 'latin1');
  const dump = async (from) =>
    (await duckdb(`SELECT r::VARCHAR AS text FROM ${from} r`)).map(({ text }) => text).join();
  if (bytes.startsWith('PAR1')) return bytes + (await dump(`read_parquet('${path}')`));
  if (bytes.slice(8, 12) !== 'DUCK') return bytes;
  const copy = join(folder({}), 'copy.duckdb');
  copyFileSync(path, copy);
  await duckdb(`ATTACH '${copy}' AS copy (READ_ONLY)`);
  let text = bytes;
  for (const { table_name } of await duckdb('FROM duckdb_tables()')) text += await dump(`copy.${table_name}`);
  await duckdb('DETACH copy');
  return text;
}

/** The first part of the path of each file that holds the marker. */
async function holders(directory) {
  const duckdb = await plainDuckDB();
  const found = new Set();
  for (const entry of readdirSync(directory, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (entry.isFile() && (await contents(path, duckdb)).includes(marker))
      found.add(path.slice(directory.length + 1).split('/')[0]);
  }
  return [...found].sort();
}

const visit = (id, who, more = {}) => ({ id, who, note: `${who} was here`, n: 1, ts: '2026-05-31T10:00:00Z', ...more });

test('after a delete, no file holds anything of the rows', async () => {
  const receiver = await startReceiver();
  const site = await project(`
    CREATE STREAM visits (id INTEGER PRIMARY KEY, who VARCHAR, note VARCHAR, n INTEGER CHECK (n > 0), ts TIMESTAMPTZ, WATERMARK FOR ts AS ts);
    CREATE VIEW copied AS FROM visits;
    CREATE VIEW counted AS SELECT who, count(*) AS n, max(note) AS note FROM visits GROUP BY who;
    CREATE VIEW joined AS SELECT id, v.note FROM visits v JOIN counted USING (who);
    CREATE VIEW sessions AS SELECT who, window_end FROM SESSION(visits, ts, INTERVAL 1 HOUR, who) GROUP BY ALL;
    CREATE VIEW refused AS SELECT raw FROM freshet.rejects;
    CREATE SINK raw FROM visits WITH (connector = 'lake', path = 'out/raw');
    CREATE SINK totals FROM counted WITH (connector = 'lake', path = 'out/totals', partition_by = 'who');
    CREATE SINK hook FROM counted WITH (connector = 'webhook', url = '${receiver.url}');`);
  await site.freshet.runOnce();
  const mixed = (first) => [
    ...Array.from({ length: 30 }, (_, i) => visit(first + i, i % 2 ? marker : 'ann')),
    visit(first, marker),
    visit(first + 30, marker, { n: -1 }),
    visit(first + 31, marker, { n: 'many' }),
  ];
  await site.freshet.push('visits', mixed(0));
  await site.freshet.runOnce();
  await site.restart();
  await site.freshet.push('visits', bulk(mixed(100)));
  await site.freshet.push('visits', mixed(200));
  await site.freshet.runOnce();
  expect(await holders(site.data)).toEqual(expect.arrayContaining(['history', 'log', 'sinks', 'state.duckdb']));

  expect(await site.freshet.delete('visits', `who = '${marker}'`)).toMatchObject({ rows: 45, rejects: 9 });
  expect(await holders(site.root)).toEqual([]);
  expect(site.files().join()).not.toContain(marker);
  expect(receiver.drain().remove).toEqual([{ who: marker }]);
  await site.restart();
  expect(await site.read('counted')).toEqual([{ who: 'ann', n: 45, note: 'ann was here' }]);
  expect(await holders(site.root)).toEqual([]);
});

test("a table's earlier versions go with its row, in columns that have been dropped too", async () => {
  const table = (more) =>
    `CREATE TABLE people (id INTEGER PRIMARY KEY, name VARCHAR${more}); CREATE VIEW v AS FROM people;`;
  const site = await project(table(', phone VARCHAR'));
  await site.freshet.push('people', [
    { id: 1, name: marker, phone: marker },
    { id: 2, name: 'ann' },
  ]);
  await site.read('v');
  await site.restart();
  expect(await site.edit(table(''))).toEqual([]);
  await site.freshet.push('people', [{ id: 1, name: 'renamed' }]);
  expect(await holders(site.data)).toEqual(['history', 'state.duckdb']);

  await site.freshet.delete('people', "name = 'renamed'");
  expect(await holders(site.data)).toEqual([]);
  expect(await site.read('v')).toEqual([{ id: 2, name: 'ann' }]);
});

test('what spilled to disk is erased too', async () => {
  const site = await project(
    `CREATE STREAM e (id INTEGER, who VARCHAR);
     CREATE VIEW wide AS SELECT id, i, repeat(who, 30) || i AS text FROM e, unnest(range(1000)) AS copies(i);`,
    { memoryLimit: '64MB' },
  );
  await site.freshet.subscribe('wide', {}, () => {});
  const rows = Array.from({ length: 300 }, (_, id) => ({ id, who: id < 290 ? marker : 'ann' }));
  for (let from = 0; from < rows.length; from += 50) {
    await site.freshet.push('e', rows.slice(from, from + 50));
    await site.freshet.settle();
  }
  expect(await holders(site.data)).toContain('scratch');
  await site.freshet.delete('e', `who = '${marker}'`);
  expect(await site.query('SELECT count(*) AS n FROM wide')).toEqual([{ n: 10_000 }]);
  expect(await holders(site.data)).toEqual([]);
});
