import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { open } from '../../src/index.ts';
import { Database } from '../../src/sql/database.ts';
import { readParquet } from '../../src/storage/parquet.ts';
import { VirtualClock } from '../../src/testing/virtual-clock.ts';
import { lakeFiles, scratchFolder } from './table-feed.ts';

export const noon = Date.parse('2026-01-01T12:00:00Z');

/** A project in a scratch folder, by default on a clock that stands at noon until it is moved. */
export async function openProject(sql, env = {}, clock = new VirtualClock(noon)) {
  const folder = scratchFolder();
  const database = await Database.open();
  const reader = await database.connect();
  const write = (text) => writeFileSync(join(folder, 'pipeline.sql'), text);
  write(sql);
  const project = {
    folder,
    clock,
    freshet: await open(folder, { clock, env }),
    relation: (name) => project.freshet.describe().relations.find((relation) => relation.name === name),
    async restart() {
      await project.freshet.close();
      project.freshet = await open(folder, { clock, env });
      await project.freshet.start();
    },
    edit(text) {
      write(text);
      return project.freshet.reload();
    },
    async decode(path) {
      const rows = await reader.rows(`SELECT f::VARCHAR AS text FROM ${readParquet([path])} f`);
      return rows.map(({ text }) => text).join('\n');
    },
    async lake(path, select = '*') {
      const files = lakeFiles(join(folder, path));
      return files.length ? reader.rows(`SELECT ${select} FROM ${readParquet(files)} ORDER BY ALL`) : [];
    },
  };
  onTestFinished(async () => {
    await project.freshet.close();
    reader.close();
    database.close();
  });
  return project;
}
