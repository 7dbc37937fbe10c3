import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { digestOf } from '../../src/digest.ts';
import { allowlistOf } from '../../src/engine/adhoc/allowlist.ts';
import { LockedDatabase } from '../../src/engine/adhoc/locked.ts';
import { project } from '../engine/project.ts';
import { folder } from '../project/folder.ts';
import { failure, sandboxes } from './site.ts';

const pipeline = `
CREATE STREAM hits (n INTEGER, ts TIMESTAMPTZ, WATERMARK FOR ts AS ts);
CREATE MACRO setting(name) AS current_setting(name);
CREATE MACRO wrapped() AS upper(setting('TimeZone'));
CREATE MACRO listed() AS (SELECT count(*) FROM pg_settings);
CREATE MACRO settings() AS TABLE FROM duckdb_settings();
CREATE MACRO upto(n) AS TABLE FROM range(n);
CREATE QUERY curious() AS SELECT current_setting('threads') AS threads;
CREATE QUERY echo(word VARCHAR) AS SELECT $word AS word;
`;

test('only a SELECT over the relations runs', async () => {
  const { freshet, root, query } = await project(pipeline);
  const [own, written] = [join(root, 'pipeline.sql'), join(root, 'written.csv')];
  const refusals = {
    'expected exactly one SELECT': [
      '',
      'SELECT 1; SELECT 2',
      'DROP TABLE hits',
      'SET threads = 1',
      'PRAGMA database_list',
      'EXPLAIN FROM hits',
      'LOAD json',
      `COPY hits TO '${written}'`,
      `ATTACH '${written}'`,
    ],
    'only a SELECT can be used here': [
      `WITH x AS (COPY (SELECT 1) TO '${written}') SELECT 1`,
      'WITH x AS (DELETE FROM hits RETURNING n) FROM x',
    ],
    'SHOW is not a SELECT': ['SHOW ALL TABLES'],
    'cannot be read here': [
      `FROM read_text('${own}')`,
      `SELECT (FROM system.main."GLOB"('${root}/*'))`,
      'FROM duckdb_settings()',
      "FROM query('FROM pg_settings')",
      "FROM query_table('pg_settings')",
      'FROM histogram(pg_settings, setting)',
      'FROM TUMBLE((FROM duckdb_databases()), ts, INTERVAL 1 HOUR)',
    ],
    'unknown stream, table or view': [
      `FROM '${written}'`,
      'FROM pg_settings',
      'DESCRIBE information_schema.tables',
      'FROM __relation0',
      'WITH "pg_catalog.pg_settings" AS (SELECT 1) FROM pg_catalog.pg_settings',
      'WITH RECURSIVE pg_settings AS (FROM pg_settings UNION FROM pg_settings) FROM pg_settings',
      'WITH a AS (FROM pg_settings), pg_settings AS (SELECT 1) FROM a',
    ],
    'is not allowed here': [
      "SELECT current_setting('allowed_paths')",
      `SELECT ('allowed_paths')."CURRENT_SETTING"()`,
      "SELECT list_transform([1], lambda x: current_setting('threads'))",
      "FROM TUMBLE(hits, ts, current_setting('threads') * INTERVAL 1 HOUR)",
      "FROM echo(current_setting('threads'))",
      'SELECT current_query()',
      "SELECT getvariable('x')",
      'SELECT sleep_ms(1)',
      "SELECT json_serialize_plan('FROM pg_settings')",
      'SELECT pg_get_viewdef(1)',
      'SELECT wrapped()',
      'SELECT listed()',
      'FROM settings()',
      'FROM curious',
      // JavaScript folds the Kelvin sign to "k", and DuckDB does not.
      'WITH "duc\u212Adb_views" AS (SELECT 1) FROM duckdb_views',
    ],
    'unknown function': ["SELECT getenv('HOME')"],
    'over 200 times': [`FROM hits ${'UNION ALL FROM hits '.repeat(200)}`],
  };
  for (const [message, statements] of Object.entries(refusals)) {
    for (const sql of statements) {
      const error = await failure(freshet.query(sql));
      expect
        .soft([error.fault, error.message, !!error.hint], sql)
        .toEqual(['invalid', expect.stringContaining(message), true]);
    }
  }
  expect(existsSync(written)).toBe(false);
  const allowed =
    'SELECT random() < 1 AND uuid() IS NOT NULL AND ago(INTERVAL 1 DAY) < now() AS ok FROM upto(1), unnest([1])';
  expect(await query(allowed)).toEqual([{ ok: true }]);
});

test('a sandbox has no environment, and its errors name no path', async () => {
  const started = sandboxes();
  const site = await project(pipeline);
  await site.freshet.push('hits', [{ n: 1, ts: 0 }]);
  await site.flush();
  const file = site.files('history').find((path) => path.includes('hits'));
  writeFileSync(join(site.data, file), 'This is no longer a Parquet file.');
  const { message, hint } = await failure(site.freshet.query('FROM hits'));
  expect(message).toMatch(/'\d+-\w+\.parquet'/);
  expect(`${message} ${hint}`).not.toContain(site.root);

  await site.query('SELECT 1');
  if (process.platform !== 'linux') return;
  const environment = readFileSync(`/proc/${started.alive()[0].pid}/environ`, 'utf8').split('\0');
  expect(environment.filter((entry) => entry && !entry.startsWith('NODE_CHANNEL_'))).toEqual([]);
});

async function lockedDatabase() {
  const database = await LockedDatabase.open({ timeZone: 'UTC', macros: [] });
  onTestFinished(() => database.close());
  return database;
}

test('behind the allowlist, DuckDB opens only the files of the query', async () => {
  const [mine, other] = [join(folder('mine'), 'pipeline.sql'), join(folder('other'), 'pipeline.sql')];
  const database = await lockedDatabase();
  await database.lock({ files: [mine] });
  const run = (sql) => database.connection.rows(sql);
  expect(await run(`SELECT content FROM read_text('${mine}')`)).toEqual([{ content: 'mine' }]);
  for (const sql of [`FROM read_text('${other}')`, `COPY (SELECT 1) TO '${mine}.csv'`, `FROM glob('${mine}/../*')`])
    await expect(run(sql), sql).rejects.toThrow('Permission');
  await expect(run("SET memory_limit = '1TB'")).rejects.toThrow('locked');
});

test("DuckDB's functions are those that the allowlist was written for", async () => {
  const { connection } = await lockedDatabase();
  const { refusedFunctions } = await allowlistOf(connection);
  expect([...refusedFunctions].filter((name) => !name.startsWith('__internal_')).sort()).toEqual(
    `current_connection_id current_database current_query current_query_id current_schema current_schemas current_setting
     current_transaction_id currval getvariable in_search_path index_key json_serialize_plan nextval setseed setval
     sleep_ms stats txid_current vector_type version write_log`.split(/\s+/),
  );
  const all = await connection.rows(
    "SELECT DISTINCT function_name FROM duckdb_functions() WHERE function_type IN ('scalar', 'aggregate', 'window') ORDER BY ALL",
  );
  const advice = 'DuckDB has other functions now. See that no new one reads files, settings or the environment.';
  expect(digestOf(all), advice).toBe('9287f302a2b7d541');
});
