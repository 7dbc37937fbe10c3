import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { systemClock } from '../../src/clock.ts';
import { startDemo } from '../../src/demo/demo.ts';
import { findExamples } from '../../src/demo/examples.ts';
import { silentLogger } from '../../src/log.ts';
import { eventually, freshet, start, urlOf } from '../cli/binary.ts';
import { folder } from '../project/folder.ts';
import { call, post } from '../server/clients.ts';

const names = ['web', 'birds', 'bikes', 'taxi', 'metrics'];
const own = ({ name }) => !name.startsWith('freshet.');

test('serves five projects that are filled and moving, and leaves nothing behind', async () => {
  const [cwd, temporary] = [folder({}), folder({})];
  const before = readdirSync('examples', { recursive: true });
  const demo = start(cwd, ['demo', '--port', '0'], { TMPDIR: temporary, NODE_DISABLE_COMPILE_CACHE: '1' });
  const url = await urlOf(demo);
  expect(await call(url)).toMatchObject({ status: 307, headers: { location: '/web/' } });
  expect((await call(`${url}/healthz`)).status).toBe(200);

  for (const name of names) {
    const get = async (path) => (await call(`${url}/${name}/api/v1/${path}`)).json;
    const { relations, siblings } = await get('project');
    expect(siblings.map(({ path }) => path)).toEqual(names.map((each) => `/${each}/`));
    expect(relations.filter(({ error, source }) => error || source?.error)).toEqual([]);

    const charts = (await get('dashboards')).dashboards
      .flatMap(({ panels }) => panels)
      .filter(({ type }) => type !== 'table' && type !== 'log');
    const shown = relations.filter(own).filter((relation) => charts.some(({ from }) => from === relation.name));
    expect(shown).not.toEqual([]);
    // Rows that a query has only for a parameter, or only for some seconds, are left to its example's own tests.
    for (const relation of shown.filter(({ kind }) => kind !== 'query'))
      expect((await get(`views/${relation.name}?limit=1`)).rows, `${name} ${relation.name}`).toHaveLength(1);

    const accepted = (all) => all.filter(own).reduce((sum, { counts }) => sum + (counts?.accepted ?? 0), 0);
    expect(accepted(relations), name).toBeGreaterThan(500);
    await eventually(async () =>
      expect(accepted((await get('project')).relations)).toBeGreaterThan(accepted(relations)),
    );
  }

  expect(readdirSync(temporary)).toEqual([expect.stringMatching(/^freshet-demo-/)]);
  const { status, stderr } = await demo.stop('SIGINT');
  expect([status, stderr]).toEqual([0, expect.stringContaining('5 examples ready')]);
  expect(stderr).not.toMatch(/error: |warn\w*: |"level":"(error|warn)|simulator failed/);
  expect([readdirSync(temporary), readdirSync(cwd)]).toEqual([[], []]);
  expect(readdirSync('examples', { recursive: true })).toEqual(before);
});

test('cleans up when its terminal closes while it is starting', async () => {
  const temporary = folder({});
  const demo = start(folder({}), ['demo', '--port', '0'], { TMPDIR: temporary, NODE_DISABLE_COMPILE_CACHE: '1' });
  await urlOf(demo);
  expect((await demo.stop('SIGHUP')).status).toBe(0);
  expect(readdirSync(temporary)).toEqual([]);
});

test('names a wrong example or input before it starts', async () => {
  expect(await freshet(folder({}), 'demo', 'bird', '--log-format', 'text')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('did you mean "birds"'),
  });
  const cwd = folder({});
  expect(await start(cwd, ['demo', 'web'], { ACCESS_LOG: 'missing.log' }).ended).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`ACCESS_LOG: ${join(cwd, 'missing.log')} does not exist`),
  });
});

test("a user's own input comes first, and has data of its own", async () => {
  const typedIn = folder({ 'rides.csv': '' });
  const [first, second] = await findExamples('examples', { names: [], env: { RIDES_CSV: 'rides.csv' }, typedIn });
  expect(first).toMatchObject({ name: 'taxi', env: { RIDES_CSV: join(typedIn, 'rides.csv') } });
  expect([first.folder, second.folder]).toEqual([expect.stringMatching(/^taxi-\w{8}$/), 'web']);
});

test('goes on without an example that fails, and keeps the data that it is told to', async () => {
  const root = folder({ 'a/pipeline.sql': 'CREATE STEAM s (n INT)', 'b/pipeline.sql': 'CREATE STREAM s (n INT)' });
  const examples = await findExamples(root, { names: [], env: {}, typedIn: root });
  const options = { host: '127.0.0.1', ports: [0], page: folder({}), data: folder({}), clock: systemClock };
  const open = async () => {
    const demo = await startDemo(examples, { ...options, log: silentLogger, simulatorOf: async () => undefined });
    onTestFinished(() => demo.close());
    expect(await demo.ready).toBe(1);
    return demo;
  };
  const { url, close } = await open();
  expect((await call(url)).headers.location).toBe('/b/');
  expect((await call(`${url}/a/`)).json).toMatchObject({
    status: 503,
    detail: expect.stringContaining('/a/ did not start'),
  });
  expect((await call(`${url}/healthz`)).json).toMatchObject({ status: 503, detail: 'not running: /a/' });
  await post(`${url}/b/api/v1/streams/s`, '{"n": 7}');
  await close();
  expect((await call(`${(await open()).url}/b/api/v1/views/s`)).json.rows).toEqual([{ n: 7 }]);
});
