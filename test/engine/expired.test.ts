import { expect, test } from 'vitest';
import { project } from './project.ts';

const recent = `CREATE STREAM e (ts TIMESTAMPTZ, WATERMARK FOR ts AS ts);
  CREATE VIEW recent WITH (retention = '10 minutes') AS
  SELECT window_end, count(*) AS n FROM HOP(e, ts, INTERVAL 1 MINUTE, INTERVAL 2 MINUTE) GROUP BY ALL;`;
const rows = ['20:00:30', '23:48:30', '23:49:30', '23:59:30'].map((time) => ({ ts: `2026-05-31T${time}Z` }));
const shown = (windows) => windows.map(({ window_end, n }) => `${window_end.slice(11, 16)} ${n}`).sort();

test('a view that fills leaves out the windows that have expired, until another view needs them', async () => {
  const { freshet, read, edit } = await project(recent);
  await freshet.push('e', rows);
  expect(shown(await read('recent'))).toEqual(['00:00 1', '00:01 1', '23:50 2', '23:51 1']);
  expect(freshet.describe().relations[1].work.recomputed).toBe(4);

  expect(await edit(`${recent} CREATE VIEW total AS SELECT sum(n) AS n FROM recent;`)).toEqual([]);
  expect(await read('total')).toEqual([{ n: 8 }]);
});

test('late rows repair the windows that are left, once the state of expired ones is gone', async () => {
  const { freshet, read, clock } = await project(recent);
  await freshet.push('e', rows);
  await read('recent');
  await freshet.push('e', [{ ts: '2026-06-01T00:00:20Z' }]);
  clock.advance(20_000);
  await freshet.settle();
  await freshet.push('e', rows);
  expect(shown(await read('recent'))).toEqual(['00:00 2', '00:01 3', '00:02 1', '23:51 2']);
  expect(await freshet.verify()).toEqual([{ view: 'recent', rows: 4, missing: 0, extra: 0 }]);
});
