import { join } from 'node:path';
import { expect, test } from 'vitest';
import { duration } from '../../src/duration.ts';
import { textOf } from '../../src/project/diagnostic.ts';
import { readProject } from '../../src/project/read.ts';
import { folder, read } from './folder.ts';

async function clean(files, env) {
  const { project, diagnostics } = await read(files, env);
  expect(diagnostics.map((diagnostic) => diagnostic.message)).toEqual([]);
  return project;
}

test('reads a stream', async () => {
  const { inputs, timeZone } = await clean(`
    CREATE STREAM sightings (
      name TEXT NOT NULL,
      lat FLOAT8 CHECK (lat BETWEEN -90 -- south
        AND 90),
      WATERMARK FOR TS AS ts - INTERVAL 1 MINUTE - INTERVAL '0.5' SECOND,
      tags STRUCT(a INT, "b c" TEXT[]),
      "seen at" BIGINT DEFAULT 7,
      ts TIMESTAMPTZ GENERATED ALWAYS AS (to_timestamp("seen at")) VIRTUAL,
      watermark AS (geohash(lat, 0, 7)),
      CONSTRAINT named CHECK (name <> ';'),
      PRIMARY KEY (name, "seen at"),
    ) WITH (Retention = '7 days', format = csv, header = FALSE, batch_rows = 10);`);
  expect(timeZone).toBe('UTC');
  expect(inputs).toEqual([
    {
      kind: 'stream',
      name: 'sightings',
      span: expect.anything(),
      primaryKey: ['name', 'seen at'],
      watermark: { column: 'ts', delayMs: 60_500 },
      retentionMs: 7 * 86_400_000,
      schema: {
        columns: [
          { name: 'name', type: 'VARCHAR', notNull: true },
          { name: 'lat', type: 'DOUBLE', notNull: false },
          { name: 'tags', type: 'STRUCT(a INTEGER, "b c" VARCHAR[])', notNull: false },
          { name: 'seen at', type: 'BIGINT', notNull: true, default: '7' },
          { name: 'ts', type: 'TIMESTAMP WITH TIME ZONE', notNull: false, generated: expect.stringMatching(/seen at/) },
          { name: 'watermark', type: 'VARCHAR', notNull: false, generated: expect.stringMatching(/geohash/) },
        ],
        checks: ['lat BETWEEN -90 AND 90', "name <> ';'"],
        options: { format: 'csv', header: false, batch_rows: 10 },
      },
    },
  ]);
});

test('reads statements in any order, over the SQL files of the folder alone', async () => {
  const project = await clean({
    'a.sql': `\uFEFF-- Mésange 🐦; a comment\r
      CREATE SINK out FROM freshet.rejects WITH (connector = 'lake', path = 'out', emit = 'closed', key = 'a, b');
      create or replace view "Big ones" with (retention = '1h') as select 'é;🐦' AS x /* ; */ from t;;
      CREATE QUERY near(lat FLOAT8, n DECIMAL(5, 2) DEFAULT 1 + 2) AS FROM t WHERE x < $lat + $n -- no semicolon`,
    'b.sql': `CREATE TABLE IF NOT EXISTS t (id INT PRIMARY KEY, big AS (quadruple(id)))
        WITH (connector = 'poll', url = 'http://127.0.0.1:1/x', every = '5s', headers = {'X-Key': 'it''s'});
      CREATE MACRO quadruple(x) AS twice(twice(x));
      CREATE FUNCTION twice(x) AS x * 2;
      SET TimeZone = 'europe/paris';`,
    '.#a.sql': 'not SQL',
    'old.sql/c.sql': 'not SQL',
  });
  expect(project.timeZone).toBe('Europe/Paris');
  expect(project.macros.map(({ name }) => name)).toEqual(['twice', 'quadruple']);
  expect(project.views).toMatchObject([{ name: 'Big ones', retentionMs: 3_600_000 }]);
  expect(textOf(project.views[0].select)).toBe(`select 'é;🐦' AS x /* ; */ from t`);
  expect(textOf(project.queries[0].select)).toBe('FROM t WHERE x < $lat + $n');
  expect(project.queries[0].parameters).toEqual([
    { name: 'lat', type: 'DOUBLE' },
    { name: 'n', type: 'DECIMAL(5,2)', default: '1 + 2' },
  ]);
  expect(project.inputs[0].source).toMatchObject({ connector: 'poll', mirror: true, options: { every: 5000 } });
  expect(project.sinks).toMatchObject([
    { from: { name: 'freshet.rejects' }, target: { connector: 'lake', emit: 'closed', key: ['a', 'b'] } },
  ]);
});

test('reads an expectation suite into the schema, without its path', async () => {
  const suite = { name: 's', expectations: [{ type: 'expect_column_values_to_not_be_null', kwargs: { column: 'a' } }] };
  const sql = `CREATE STREAM s (a INT) WITH (expectations = '\${SUITE}')`;
  const { inputs } = await clean({ 'p.sql': sql, 'private.json': JSON.stringify(suite) }, { SUITE: 'private.json' });
  expect(inputs[0].schema.suite).toEqual(suite);
  expect(JSON.stringify(inputs[0].schema)).not.toContain('private');
});

test('a missing folder, a file and a folder without SQL are errors', async () => {
  const directory = folder({ 'notes.txt': '' });
  await expect(readProject(join(directory, 'nope'), {})).rejects.toThrow(/no folder ".*nope"/);
  await expect(readProject(join(directory, 'notes.txt'), {})).rejects.toThrow(/no folder/);
  await expect(readProject(directory, {})).rejects.toThrow(/no \.sql file/);
});

test('durations', () => {
  const good = { '60s': 60_000, '1 hour': 3_600_000, '1h 30m': 5_400_000, '250ms': 250, '1.5 Days': 129_600_000 };
  for (const [text, ms] of Object.entries(good)) expect(duration.parse(text)).toBe(ms);
  for (const bad of ['60', 60, '', '0s', '-1s', '1M', '1 fortnight', '1h x']) {
    expect(duration.safeParse(bad).error?.issues[0].message).toMatch(/such as '60s'/);
  }
});
