import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { open } from '../../src/index.ts';
import { runTests } from '../../src/testing/run.ts';
import { VirtualClock } from '../../src/testing/virtual-clock.ts';
import { folder } from '../project/folder.ts';

const sql = `
  CREATE STREAM e (ts TIMESTAMPTZ DEFAULT now(), WATERMARK FOR ts AS ts - INTERVAL 5 SECOND);
  CREATE VIEW minutes AS SELECT window_start, count(*) AS n FROM TUMBLE(e, ts, INTERVAL 1 MINUTE) GROUP BY ALL;
  CREATE SINK hook FROM minutes WITH (connector = 'webhook', url = '\${HOOK}');`;

async function receiver() {
  const rows = [];
  const server = createServer(async (request, response) => {
    rows.push(...(await json(request)).upsert);
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { rows, env: { HOOK: `http://127.0.0.1:${server.address().port}/` } };
}

test('after three events and silence, the window reaches a sink that waits for closed windows', async () => {
  const { rows, env } = await receiver();
  const clock = new VirtualClock('2026-01-01T10:00:10Z');
  const freshet = await open(folder(sql), { clock, env });
  try {
    await freshet.start();
    await freshet.push('e', [{}, {}, {}]);
    clock.advance(50_000);
    await freshet.settle();
    expect(rows).toEqual([]);
    clock.advance(10_000);
    await freshet.settle();
    expect(rows).toEqual([{ window_start: '2026-01-01T10:00:00.000Z', n: 3 }]);
  } finally {
    await freshet.close();
  }
});

test("a project's tests read none of its sources and reach none of its sinks", async () => {
  const { rows, env } = await receiver();
  const directory = folder({
    'pipeline.sql': `${sql} CREATE STREAM f (a INTEGER) WITH (connector = 'file', path = 'in.jsonl');`,
    'in.jsonl': '{"a": 1}\n',
    'tests/a.yaml':
      'steps: [{push: e, rows: [{}]}, {advance: 1h}, {expect: minutes, rows: [{n: 1}]}, {expect: f, rows: []}]',
  });
  expect(await runTests(directory, open, { env })).toMatchObject({ ok: true });
  expect(rows).toEqual([]);
});
