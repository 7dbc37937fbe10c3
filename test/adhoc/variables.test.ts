import { expect, onTestFinished, test } from 'vitest';
import { open } from '../../src/index.ts';
import { freshet, rowsOf } from '../cli/binary.ts';
import { folder } from '../project/folder.ts';
import { failure } from './site.ts';

const pipeline = `
CREATE TABLE docks (id INTEGER PRIMARY KEY) WITH (connector = 'file', path = '\${DOCKS_PATH}', mirror = true);
CREATE STREAM rides (id INTEGER)
WITH (connector = 'poll', url = '\${RIDES_URL}', every = '1s', headers = {'authorization': 'Bearer \${RIDES_KEY}'});
CREATE SINK archive FROM docks WITH (connector = 'lake', path = '\${LAKE_PATH}');
`;

test("a query with no server does without the connectors' variables, and an erasure asks for them", async () => {
  const root = folder({ 'pipeline.sql': pipeline, 'rides.json': '{"id": 7}' });
  expect((await freshet(root, 'load', 'rides', 'rides.json')).status).toBe(0);
  expect(await rowsOf(root, 'FROM rides')).toEqual([{ id: 7 }]);
  const { status, stderr } = await freshet(root, 'delete', 'rides', '--where', 'true');
  expect([status, stderr]).toEqual([1, expect.stringContaining('LAKE_PATH is not set')]);
});

test('without its connectors, a project keeps its mirrors and runs nothing', async () => {
  const project = await open(folder(pipeline), { env: {}, connectors: false });
  onTestFinished(() => project.close());
  expect((await failure(project.push('docks', [{ id: 1 }]))).message).toContain('mirrors its source');
  for (const call of [() => project.start(), () => project.runOnce(), () => project.delete('rides', 'true')])
    await expect(call()).rejects.toThrow('without its sources and sinks');
});

test.each([
  "CREATE STREAM a (n INTEGER) WITH (retention = '${WANTED}')",
  "CREATE TABLE a (n INTEGER PRIMARY KEY) WITH (connector = 'file', path = '${OTHER}', mirror = '${WANTED}')",
])('a variable that decides what is stored is always needed: %s', async (sql) => {
  await expect(open(folder(sql), { env: {}, connectors: false })).rejects.toThrow('WANTED is not set');
});
