import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { check, open } from '../../src/index.ts';
import { newProject } from '../../src/init/init.ts';
import { writeProject } from '../../src/init/project.ts';
import { renderReport } from '../../src/testing/report.ts';
import { runTests } from '../../src/testing/run.ts';
import { folder } from './folder.ts';

/** What `freshet init` writes, once it has passed `check` and `test` and has read its source. */
export async function initialised(source, { options = {}, env = {}, tests = true } = {}) {
  const directory = folder();
  const warnings = [];
  const project = await newProject({
    source,
    directory,
    options,
    examples: 'examples',
    warn: (text) => warnings.push(text),
  });
  await writeProject(directory, project);
  expect((await check(directory, { env })).diagnostics).toEqual([]);
  if (tests) {
    const report = await runTests(directory, open, {});
    expect(report.ok, renderReport(report)).toBe(true);
  }
  const freshet = await open(directory, { env });
  onTestFinished(() => freshet.close());
  const read = await freshet.runOnce();
  const { name, columns } = freshet
    .describe()
    .relations.find(({ kind, name }) => kind === 'stream' && !name.includes('.'));
  return {
    ...{ read, warnings, project, freshet },
    sql: readFileSync(join(directory, 'pipeline.sql'), 'utf8'),
    types: Object.fromEntries(columns.map(({ name, type }) => [name, type.replace(/ WITH TIME ZONE/g, 'TZ')])),
    panels: freshet.dashboards().dashboards.flatMap(({ panels }) => panels),
    rows: async (from = name, options = from === name ? { order: ['_id'] } : {}) =>
      (await freshet.read(from, options)).rows,
  };
}
