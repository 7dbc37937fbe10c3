import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { VirtualClock } from '../../src/testing/virtual-clock.ts';
import { plainDuckDB, project } from '../engine/project.ts';

/** The example's pipeline, with the change that its README shows and no other. */
function mappedPipeline() {
  const [pipeline, readme] = ['pipeline.sql', 'README.md'].map((name) =>
    readFileSync(`examples/birds/${name}`, 'utf8'),
  );
  const diff = /```diff\n(.+?)```/s.exec(readme)[1].split('\n');
  const side = (sign) => diff.flatMap((line) => (line.startsWith(sign) ? [line.slice(1)] : [])).join('\n');
  expect(pipeline).toContain(side('-'));
  return pipeline.replace(side('-'), side('+'));
}

test('the birds example takes a GPS track with only its columns changed', async () => {
  const track = resolve(process.env.FRESHET_SAMPLES, 'birds/marsh-harrier-gps.csv');
  // Three seconds after the last fix.
  const clock = new VirtualClock('2013-08-02T09:33:40Z');
  const { freshet, read } = await project(mappedPipeline(), { clock, env: { SIGHTINGS: track } });
  expect(await freshet.runOnce()).toMatchObject({ rows: 13_209, rejected: 0 });

  const plain = await plainDuckDB();
  const days = await plain(`
    SELECT strftime(timezone('America/New_York', timestamp), '%Y-%m-%d') AS day, count(*)::INTEGER AS sightings,
           count(DISTINCT "animal-id")::INTEGER AS unique_birds
    FROM read_csv('${track}', types = {timestamp: 'TIMESTAMPTZ'}) GROUP BY day ORDER BY day`);
  const name = 'Western Marsh Harrier';
  expect((await freshet.read('daily', { order: ['day'] })).rows).toMatchObject(days);
  expect(await read('history')).toEqual(days.slice(-7));
  expect((await freshet.read('history', { parameters: { bird: 'hawks' } })).rows).toEqual(days.slice(-7));
  expect((await read('by_name'))[0]).toMatchObject({ name, ...days.at(-1) });

  // The last fix is at 51.2798758, 3.5941726.
  const near = async (lat) => (await freshet.read('near_me', { parameters: { lat, lon: '3.5941726' } })).rows;
  expect(await near('51.2802758')).toMatchObject([{ name, id: 'H173481', distance_meters: expect.closeTo(44.5, 1) }]);
  expect(await near('51.2803758')).toEqual([]);
  expect(await read('hotspots')).toEqual([{ cell: 'u14e9z1', birds: 1 }]);
  clock.advance(5000);
  await freshet.settle();
  expect(await read('trending_now')).toMatchObject([{ name, sightings: 1 }]);

  for (const verdict of await freshet.verify()) expect(verdict).toMatchObject({ missing: 0, extra: 0 });
});
