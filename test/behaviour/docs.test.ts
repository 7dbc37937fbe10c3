import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { open } from '../../src/index.ts';
import { renderReport } from '../../src/testing/report.ts';
import { runTests } from '../../src/testing/run.ts';
import { VirtualClock } from '../../src/testing/virtual-clock.ts';
import { folder } from '../project/folder.ts';

const page = (name) => readFileSync(new URL(`../../docs/${name}`, import.meta.url), 'utf8');
const blocks = (text, language) =>
  [...text.matchAll(/^```(\w*)\n(.*?)^```/gms)].filter((block) => block[1] === language).map((block) => block[2]);

test('every example in the SQL reference runs, and gives rows', async () => {
  const text = page('sql.md');
  const selects = blocks(text, 'sql').filter((block) => block.startsWith('SELECT'));
  const statements = blocks(text, 'sql').filter((block) => !selects.includes(block));
  const clock = new VirtualClock('2026-03-02T09:00:00Z');
  const freshet = await open(folder(statements.join('\n')), { clock, env: {} });
  try {
    const row = {
      ride_id: 1,
      rider: 'a',
      dock_id: 1,
      minutes: 9,
      per_minute: 2,
      lat: 1,
      lon: 1,
      ts: '2026-03-02T09:00:00Z',
    };
    const { relations } = freshet.describe();
    const declared = relations.filter(({ name }) => !name.startsWith('freshet.'));
    for (const { name } of declared.filter(({ kind }) => kind === 'stream' || kind === 'table')) {
      await freshet.push(name, [row, {}]);
    }
    clock.advance(600_000);
    await freshet.settle();

    expect(declared).toHaveLength(statements.join('').match(/^CREATE (STREAM|TABLE|VIEW|QUERY)/gm).length);
    for (const { name, parameters = [] } of declared) {
      const required = parameters.filter((parameter) => parameter.required).map((parameter) => [parameter.name, '1']);
      expect((await freshet.read(name, { parameters: Object.fromEntries(required) })).rows, name).not.toEqual([]);
    }
    for (const select of selects) expect((await freshet.query(select)).rows, select).not.toEqual([]);
    expect((await freshet.verify()).filter(({ missing, extra, error }) => missing || extra || error)).toEqual([]);

    const examples = [
      ...text
        .split(/^## Functions$/m)[1]
        .split(/^## /m)[0]
        .matchAll(/^\| `(.+?)` \| `(.+?)` \|/gm),
    ];
    const { rows } = await freshet.query(`SELECT [${examples.map(([, call]) => `(${call})::VARCHAR`)}] AS results`);
    expect(examples).not.toEqual([]);
    expect(rows[0].results).toEqual(examples.map(([, , result]) => result));
  } finally {
    await freshet.close();
  }
});

test('every example in the guide to testing passes', async () => {
  const text = page('testing.md');
  const tests = Object.fromEntries(blocks(text, 'yaml').map((block, at) => [`tests/${at}.yaml`, block]));
  const report = await runTests(folder({ 'pipeline.sql': blocks(text, 'sql').join('\n'), ...tests }), open);
  expect(renderReport(report)).toMatch(/ passed, 0 failed$/);
});
