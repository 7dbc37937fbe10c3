import { appendFileSync, cpSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../engine/project.ts';

const sql = 'CREATE STREAM e (n INTEGER); CREATE VIEW total AS SELECT sum(n) AS n FROM e;';

/** Goes on from the files as they are now, after `damage` has had its way with the log's path. */
async function crash(site, damage = () => {}) {
  const copy = join(site.root, 'copy');
  const [log] = site.files('log');
  cpSync(site.data, copy, { recursive: true, filter: (path) => !path.endsWith('.sock') });
  await site.restart(() => {
    rmSync(site.data, { recursive: true });
    cpSync(copy, site.data, { recursive: true });
    rmSync(copy, { recursive: true });
    damage(join(site.data, log));
  });
}

test.each([
  ['is cut short', (log) => truncateSync(log, readFileSync(log).findLastIndex(Boolean) - 2), 3],
  ['has a wrong byte', (log) => writeFileSync(log, readFileSync(log, 'latin1').replace('"n":4', '"n":5'), 'latin1'), 3],
  ['is followed by zeros', (log) => appendFileSync(log, Buffer.alloc(4096)), 7],
])("when the log's last record %s, the whole ones stay, and so do later rows", async (_, damage, kept) => {
  const site = await project(sql);
  for (const n of [1, 2, 4]) await site.freshet.push('e', [{ n }]);
  await crash(site, damage);
  expect(await site.read('total')).toEqual([{ n: kept }]);
  await site.freshet.push('e', [{ n: 8 }]);
  await crash(site);
  expect(await site.read('total')).toEqual([{ n: kept + 8 }]);
});

test('a damaged state file is built again', async () => {
  const site = await project(sql);
  await site.freshet.push('e', [{ n: 3 }]);
  await site.read('total');
  await site.restart(() => truncateSync(join(site.data, 'state.duckdb'), 13_000));
  expect(await site.read('total')).toEqual([{ n: 3 }]);
});

test('data of a newer format is refused, and left as it is', async () => {
  const site = await project(sql);
  await site.freshet.push('e', [{ n: 1 }]);
  const everything = () => site.files().map((path) => [path, readFileSync(join(site.data, path), 'base64')]);
  let before;
  const reopened = site.restart(() => {
    const path = join(site.data, 'manifest.json');
    writeFileSync(path, JSON.stringify({ format: 2, segments: JSON.parse(readFileSync(path, 'utf8')).inputs }));
    before = everything();
  });
  await expect(reopened).rejects.toThrow('holds data of format 2, not 1');
  expect(everything()).toEqual(before);
});
