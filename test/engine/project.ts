import { readdirSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { onTestFinished } from 'vitest';
import { open } from '../../src/index.ts';
import { VirtualClock } from '../../src/testing/virtual-clock.ts';
import { folder } from '../project/folder.ts';

/** An open project that lasts as long as the test. */
export async function project(sql, options = {}) {
  const root = folder(sql);
  const data = join(root, '.freshet');
  const settings = { clock: new VirtualClock('2026-06-01T00:00:00Z'), env: {}, ...options };
  const self = {
    root,
    data,
    clock: settings.clock,
    freshet: await open(root, settings),
    /** `meanwhile` runs while it is closed. */
    async restart(meanwhile = () => {}) {
      await self.freshet.close();
      await meanwhile();
      self.freshet = await open(root, settings);
    },
    /** Gives the edit's mistakes. */
    async edit(text) {
      writeFileSync(join(root, 'pipeline.sql'), text);
      return (await self.freshet.reload()).map(({ message }) => message);
    },
    read: async (name) => (await self.freshet.read(name)).rows,
    query: async (select) => (await self.freshet.query(select)).rows,
    /** Has the rows of the log written to a history file of their own. */
    async flush() {
      settings.clock.advance(61_000);
      await self.freshet.settle();
    },
    files: (under = '') =>
      readdirSync(join(data, under), { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => relative(data, join(entry.parentPath, entry.name)))
        .sort(),
  };
  onTestFinished(() => self.freshet.close());
  return self;
}

/** A function that runs SQL in a DuckDB of its own. */
export async function plainDuckDB() {
  const instance = await DuckDBInstance.create();
  const connection = await instance.connect();
  await connection.run("SET TimeZone = 'UTC'");
  onTestFinished(() => {
    connection.closeSync();
    instance.closeSync();
  });
  return async (sql) => (await connection.runAndReadAll(sql)).getRowObjectsJS();
}

/** The same rows, made so long that together they skip the log. */
export function bulk(rows) {
  const padding = '.'.repeat(Math.ceil((9 << 20) / rows.length));
  return rows.map((row) => ({ ...row, padding }));
}
