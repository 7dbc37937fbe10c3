import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from './project.ts';

test('state larger than the memory limit goes to disk, and stays right', async () => {
  const limit = 100 << 20;
  const site = await project(
    `CREATE STREAM e (id INTEGER, version INTEGER);
     CREATE VIEW latest AS SELECT DISTINCT ON (key) id * 100 + i AS key, version, repeat(md5(key::VARCHAR), 10) AS text
       FROM e, unnest(range(100)) AS copies(i) ORDER BY key, version DESC;
     CREATE VIEW versions AS SELECT version, count(*) AS n, sum(length(text)) AS bytes FROM latest GROUP BY version;`,
    { memoryLimit: `${limit >> 20}MiB` },
  );
  for (let first = 0; first < 2000; first += 500) {
    await site.freshet.push(
      'e',
      Array.from({ length: 500 }, (_, i) => ({ id: first + i, version: 1 })),
    );
    await site.freshet.settle();
  }
  await site.freshet.push('e', [
    { id: 7, version: 2 },
    { id: 1900, version: 2 },
    { id: 8, version: 0 },
  ]);
  const expected = [
    { version: 1, n: 199_800, bytes: 199_800 * 320 },
    { version: 2, n: 200, bytes: 200 * 320 },
  ];
  expect(await site.read('versions')).toEqual(expected);
  await site.restart();
  expect(statSync(join(site.data, 'state.duckdb')).size).toBeGreaterThan(limit);
  expect(await site.read('versions')).toEqual(expected);
  expect(site.freshet.describe().relations.findLast(({ kind }) => kind === 'view')?.work?.starts).toBe(0);
});
