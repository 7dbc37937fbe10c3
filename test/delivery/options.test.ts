import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { open } from '../../src/index.ts';
import { until } from '../connectors/host.ts';
import { openProject } from './project.ts';
import { startReceiver } from './receiver.ts';
import { TableFeed } from './table-feed.ts';

const optional = `
  CREATE STREAM polled (n INTEGER) WITH (connector = 'poll', url = '\${SOURCE:-off}');
  CREATE STREAM filed (n INTEGER) WITH (connector = 'file', path = '\${FILE:-off}');
  CREATE SINK hook FROM polled WITH (connector = 'webhook', url = '\${HOOK:-off}');
  CREATE SINK files FROM polled WITH (connector = 'lake', path = '\${LAKE:-off}');`;

test('connectors that are off do nothing and say so, and a webhook starts from when it is turned on', async () => {
  const project = await openProject(optional);
  await project.freshet.close();
  const logged = [];
  const log = { info: (line) => logged.push(line), warn: expect.fail, error: expect.fail };
  project.freshet = await open(project.folder, { env: {}, log });
  await project.freshet.push('polled', [{ n: 1 }]);
  expect(await project.freshet.runOnce()).toMatchObject({ rows: 0 });
  expect(logged.filter((line) => line.includes('is off')).sort()).toEqual([
    'The sink "files" is off, since no path is set',
    'The sink "hook" is off, since no url is set',
    "The source of 'filed' is off, since no path is set",
    "The source of 'polled' is off, since no url is set",
  ]);
  expect(readdirSync(project.folder).sort()).toEqual(['.freshet', 'pipeline.sql']);
  await project.freshet.close();

  const receiver = await startReceiver();
  project.freshet = await open(project.folder, { env: { HOOK: receiver.url } });
  await project.freshet.start();
  await project.freshet.push('polled', [{ n: 2 }]);
  await until(() => expect(receiver.accepted).toHaveLength(1));
  expect(receiver.drain().upsert).toMatchObject([{ n: 2 }]);
});

test('a lake rests as long as it is told to', async () => {
  const feed = await TableFeed.create('n INTEGER', { axis: 'arrival' });
  const sink = await feed.open('lake', { path: 'lake', every: '1h' });
  await sink.sync(new AbortController().signal);
  expect(sink.paceMs).toBe(3_600_000);
});
