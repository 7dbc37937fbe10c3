import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, expect, test } from 'vitest';
import { openProject } from '../delivery/project.ts';
import { installMs, pythonWith } from './python.ts';

const run = promisify(execFile);
let python;

beforeAll(async () => {
  python = await pythonWith('spark', ['pyspark==4.3.0']);
}, installMs);

async function readWithSpark(folder, tables) {
  const { stdout } = await run(python, [join(import.meta.dirname, 'spark-read.py'), JSON.stringify(tables)], {
    cwd: folder,
    env: { ...process.env, SPARK_LOCAL_IP: '127.0.0.1', PYSPARK_PYTHON: python },
  });
  return JSON.parse(stdout);
}

/** The Parquet files that the manifest lists for the stream. */
function historyFiles(data) {
  const manifest = readFileSync(join(data, 'manifest.json'), 'utf8');
  return [...manifest.matchAll(/"([^"]+\.parquet)"/g)].map(([, path]) => join(data, path));
}

test('Spark reads a lake and the history of a stream', async () => {
  const { freshet, folder } = await openProject(`
    CREATE STREAM trips (
      n INTEGER, zone VARCHAR, fare DECIMAL(8,2), km DOUBLE, paid BOOLEAN, day DATE, ts TIMESTAMPTZ, local TIMESTAMP,
      stops VARCHAR[], start STRUCT(lat DOUBLE, lon DOUBLE), extra JSON
    );
    CREATE VIEW listed AS
    SELECT *, year(ts) AS year, md5(n::VARCHAR)::UUID AS id, local::TIME AS clock, to_minutes(n) AS wait FROM trips;
    CREATE VIEW totals AS SELECT paid, sum(n) AS n FROM trips GROUP BY paid;
    CREATE SINK listed_files FROM listed WITH (connector = 'lake', path = 'listed', partition_by = 'year, zone');
    CREATE SINK total_files FROM totals WITH (connector = 'lake', path = 'totals');`);
  const zones = ['a/b', '..', 'é北', '50%', 'a+b c', 'NULL', null];
  const trips = zones.map((zone, n) => ({
    n,
    zone,
    fare: 12.5,
    km: 0.1,
    paid: true,
    day: '2020-02-29',
    ts: `${2020 + (n % 2)}-03-01T10:00:00.000Z`,
    local: '2020-03-01T11:00:00.000',
    stops: ['x', 'y'],
    start: { lat: 1.5, lon: 2.5 },
    extra: { a: 1 },
  }));
  await freshet.push('trips', trips);
  await freshet.runOnce();
  await freshet.close();

  const { listed, totals, history } = await readWithSpark(folder, {
    listed: [join(folder, 'listed')],
    totals: [join(folder, 'totals')],
    history: historyFiles(join(folder, '.freshet')),
  });
  const types = {
    n: 'int',
    zone: 'string',
    fare: 'decimal(8,2)',
    km: 'double',
    paid: 'boolean',
    day: 'date',
    ts: 'timestamp',
    local: 'timestamp_ntz',
    stops: 'array<string>',
    start: 'struct<lat:double,lon:double>',
    extra: 'string',
  };
  const rows = trips.map((trip) => ({ ...trip, extra: '{"a":1}' }));
  expect(history.types).toMatchObject(types);
  expect(history.rows).toMatchObject(rows);
  expect(listed.types).toEqual({ ...types, year: 'int', id: 'string', clock: 'string', wait: 'string' });
  expect(listed.rows).toMatchObject(rows.map((row) => ({ ...row, year: 2020 + (row.n % 2), clock: '11:00:00' })));
  expect(totals).toEqual({ types: { paid: 'boolean', n: 'decimal(38,0)' }, rows: [{ paid: true, n: 21 }] });
});
