import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { initialised } from '../cli/init-project.ts';
import { serveSystem, stationsIn, systems } from './gbfs-systems.ts';

const path = (name) => resolve(process.env.FRESHET_SAMPLES, name);

/** Each file's rows, and some of the columns that its dashboard draws as a time, a place, a number or a category. */
const files = [
  ['weblogs/apache-combined-2015.log', 10_000, 'ts status path ip bytes'],
  ['weblogs/nasa-common-1995-08-01.log', 20_000, 'ts status path ip bytes'],
  ['weblogs/nginx-json-2015.jsonl', 32, 'time request response bytes'],
  [
    'taxi/train-first-10k.csv',
    10_000,
    'pickup_datetime pickup_latitude fare_amount passenger_count',
    { key: 'VARCHAR' },
  ],
  ['birds/bbs-species.csv', 1464, 'family order', { aou: 'VARCHAR' }],
  ['birds/inaturalist-canada.csv', 96, 'datetime latitude city', { positional_accuracy: 'DOUBLE' }],
  ['birds/marsh-harrier-gps.csv', 13_209, 'timestamp location_lat ground_speed', { tag_id: 'VARCHAR' }],
  ['events/github-events-2021-07-21.jsonl', 800, 'created_at type repo_name', { id: 'VARCHAR', payload: 'JSON' }],
  ['events/machine-temperature.csv', 22_695, 'timestamp value'],
  ['events/usgs-earthquakes-week.geojson', 1707, 'time lat mag net'],
  ['metrics/dropwizard-3.2-slf4j.log', 145, 'ts type name'],
  ['metrics/spark-beam-gauge.log', 1, '', { name: 'VARCHAR', value: 'DOUBLE' }],
  ['gelf/logstash-gelf-1.1.jsonl', 137, 'timestamp _LoggerName'],
  ['gelf/docker-gelf-driver.jsonl', 1, 'timestamp'],
  ['gbfs/toulouse-jcdecaux-2020/stations.json', 287, 'position_lat available_bikes'],
  ['gbfs/oslo-v2.3/station_status.json', 255, 'num_vehicles_available num_docks_available'],
];

test('every log, CSV and event file has a case', () => {
  const all = readdirSync(path('.'), { recursive: true }).filter((name) => /\.(log|csv|jsonl|geojson)$/.test(name));
  expect(files.map(([name]) => name)).toEqual(expect.arrayContaining(all));
});

test.each(files)('init on %s', async (name, count, drawn, someTypes = {}) => {
  const { read, rows, panels, types, sql, warnings, freshet } = await initialised(path(name));
  expect([read, warnings]).toMatchObject([{ rows: count, rejected: 0 }, []]);
  expect(await rows('totals')).toMatchObject([{ rows: count }]);
  expect(types).toMatchObject(someTypes);
  expect(sql.split('\n').length).toBeLessThan(60);
  for (const { from } of panels) expect(await rows(from, { limit: 1 })).toHaveLength(1);
  const shown = panels.flatMap(({ by, labels = [], y = [], marks }) => [by, ...labels, ...y, marks?.lat]);
  const { time } = freshet.describe().relations.find(({ counts }) => counts?.accepted === count);
  const names = [time, ...shown.map((field) => field?.name.replace(/^avg_/, ''))];
  expect(names).toEqual(expect.arrayContaining(drawn.split(' ').filter(Boolean)));
});

test.each(systems)('init on the GBFS system %s', async (system, described, reporting) => {
  const { url, feeds } = await serveSystem(system);
  const { read, rows, panels, freshet } = await initialised(url);
  expect(read).toMatchObject({ rows: described + reporting, rejected: 0 });
  if (described === 0) return expect(await rows('totals')).toMatchObject([{ rows: reporting }]);
  const map = panels.find(({ type }) => type === 'map');
  expect(map.outlines).toBeUndefined();
  const known = new Set(stationsIn(feeds.station_information).map(({ station_id }) => station_id));
  const renting = stationsIn(feeds.station_status).filter((one) => one.is_renting && known.has(one.station_id));
  expect(await rows(map.from)).toHaveLength(renting.length);
  const [{ default: station }] = freshet.dashboards().dashboards[0].controls;
  expect(await rows('station_day', { parameters: { station } })).toHaveLength(1);
});
