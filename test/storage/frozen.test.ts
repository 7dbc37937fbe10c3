import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../engine/project.ts';

// The digest covers SQL as DuckDB prints it. If it changes, stored frozen windows need a migration, or they are refused.
test('frozen windows are stored under the same digest as in earlier releases', async () => {
  const site = await project(`
    CREATE MACRO twice(x) AS x * 2;
    CREATE STREAM e (lat DOUBLE, lon DOUBLE, ts TIMESTAMPTZ, WATERMARK FOR ts AS ts) WITH (retention = '1 minute');
    CREATE VIEW v AS SELECT window_end, geohash(lat, lon, 3) AS cell, twice(count(*)) AS n, nullif(max(lat), 0) AS north
      FROM TUMBLE(e, ts, INTERVAL 1 SECOND) WHERE lat BETWEEN 0 AND 90 GROUP BY ALL;`);
  await site.freshet.push('e', [{ lat: 1, lon: 2, ts: '2026-05-31T23:59:00Z' }]);
  for (let minute = 0; minute < 3; minute++) await site.flush();
  const { frozen } = JSON.parse(readFileSync(join(site.data, 'manifest.json'), 'utf8'));
  expect(frozen.v).toMatchObject({ meaning: '2532085d52819813', files: [{ rows: 1 }] });
});
