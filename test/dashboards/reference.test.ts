import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { dashboardJsonSchema } from '../../src/dashboards/schema.ts';
import { drawBlueprint } from '../../src/engine/blueprint.ts';
import { codeOf } from '../docs/pages.ts';
import { folder } from '../project/folder.ts';

const schema = JSON.parse(readFileSync('schema/dashboard.json', 'utf8'));
const accepts = new Ajv({ strictTuples: false, allowUnionTypes: true }).compile(schema);

test('the JSON Schema is what `npm run schema` writes', () => {
  expect(schema).toEqual(dashboardJsonSchema());
});

test("the JSON Schema accepts the examples' dashboards, and no unknown key or type", () => {
  const files = globSync('examples/*/dashboards/*.yaml');
  expect(files.length).toBeGreaterThan(9);
  for (const file of files) expect(accepts(parse(readFileSync(file, 'utf8'), { merge: true })), file).toBe(true);
  for (const wrong of [{ type: 'pie' }, { type: 'log', bins: 3 }, { type: 'line', y: { colum: 'a' } }])
    expect(accepts({ panels: [{ from: 'a', ...wrong }] })).toBe(false);
});

test('the example in the docs is what they say', async () => {
  const block = (language) => codeOf('docs/dashboards.md', language).join('\n');
  const root = folder({ 'pipeline.sql': block('sql'), 'dashboards/traffic.yaml': block('yaml') });
  const { diagnostics, dashboards, close } = await drawBlueprint(root, {});
  close();
  expect(diagnostics).toEqual([]);
  expect(dashboards[0].panels[0]).toMatchObject({ stacked: true, by: { name: 'country' }, y: [{ unit: 'bytes' }] });
});
