import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { webServer } from '../connectors/peers.ts';
import { openProject } from '../delivery/project.ts';

const samples = join(process.env.FRESHET_SAMPLES, 'gbfs');
const read = (system, name) => readFileSync(join(samples, system, name), 'utf8');
const stationsIn = (text) => JSON.parse(text).data.stations;
const byId = (a, b) => (a.station_id < b.station_id ? -1 : 1);

const status = `station_id VARCHAR NOT NULL, num_bikes_available INTEGER NOT NULL, num_docks_available INTEGER,
  is_renting BOOLEAN NOT NULL, last_reported TIMESTAMPTZ`;
const pipeline = `
  CREATE TABLE information (station_id VARCHAR PRIMARY KEY, name VARCHAR, lat DOUBLE, lon DOUBLE, capacity INTEGER)
  WITH (connector = 'gbfs', url = '\${GBFS}', feed = 'station_information');
  CREATE TABLE status (${status}, PRIMARY KEY (station_id))
  WITH (connector = 'gbfs', url = '\${GBFS}', feed = 'station_status');
  CREATE STREAM reports (${status}) WITH (connector = 'gbfs', url = '\${GBFS}', feed = 'station_status');
  CREATE VIEW stations AS FROM status LEFT JOIN information USING (station_id);`;

const enveloped = (...stations) => `{"data": {"stations": [${stations}]}}`;
const snapshots = readdirSync(join(samples, 'oslo-v2.2'))
  .filter((name) => name.startsWith('station_status.'))
  .sort()
  .map((name) => read('oslo-v2.2', name));

/** The feeds that a sample does not hold as they are served. */
const madeUp = {
  'oslo-v2.2': { station_status: snapshots[0] },
  'oslo-v2.3': { station_information: enveloped() },
  'oslo-v3.0-one-station': {
    station_information: enveloped(read('oslo-v3.0-one-station', 'station_information.record.json')),
    station_status: enveloped(read('oslo-v3.0-one-station', 'station_status.record.json')),
  },
};

/** Serves a system on loopback. Every address in its discovery file is turned to this server. */
async function serve(system) {
  const names = ['station_information', 'station_status'];
  const feeds = Object.fromEntries(names.map((name) => [name, madeUp[system]?.[name] ?? read(system, `${name}.json`)]));
  const site = await webServer(({ url }) => feeds[/(\w+)\.json$/.exec(url)[1]]);
  const discovery = readdirSync(join(samples, system)).includes('gbfs.json')
    ? JSON.parse(read(system, 'gbfs.json'))
    : { data: { en: { feeds: names.map((name) => ({ name, url: `${site.url}/${name}.json` })) } } };
  feeds.gbfs = JSON.stringify(discovery, (key, value) => (key === 'url' ? site.url + new URL(value).pathname : value));
  const { freshet } = await openProject(pipeline, { GBFS: `${site.url}/gbfs.json` });
  return { feeds, freshet };
}

function reportOf(record) {
  const time = record.last_reported;
  return {
    station_id: String(record.station_id),
    num_bikes_available: record.num_bikes_available ?? record.num_vehicles_available,
    num_docks_available: record.num_docks_available,
    is_renting: Boolean(record.is_renting),
    last_reported: time === undefined ? null : new Date(typeof time === 'number' ? time * 1000 : time).toISOString(),
  };
}

function expectedStations(feeds) {
  const information = stationsIn(feeds.station_information);
  return stationsIn(feeds.station_status).map((record) => {
    const found = information.find(({ station_id }) => station_id === record.station_id) ?? {};
    const { name = null, lat = null, lon = null, capacity = null } = found;
    return { ...reportOf(record), name: Array.isArray(name) ? name[0].text : name, lat, lon, capacity };
  });
}

async function expectStations(freshet, feeds) {
  expect((await freshet.read('stations')).rows.sort(byId)).toEqual(expectedStations(feeds).sort(byId));
  expect((await freshet.read('freshet.rejects')).rows).toEqual([]);
}

const systems = [
  ['dubai-careem-v2.3', 278, 279],
  ['nantes-v3.0', 9, 9],
  ['nashville-bcycle-v1.1', 22, 22],
  ['oslo-v2.2', 260, 260],
  ['oslo-v2.3', 0, 255],
  ['oslo-v3.0-one-station', 1, 1],
  ['paris-velib-v1', 1485, 1485],
  ['toulouse-v2.3', 7, 7],
];

test('every system has a case', () => {
  expect(readdirSync(samples).sort()).toEqual([...systems.map(([name]) => name), 'toulouse-jcdecaux-2020'].sort());
});

test.each(systems)('one pipeline gives the stations of %s', async (system, described, reporting) => {
  const { feeds, freshet } = await serve(system);
  expect(await freshet.runOnce()).toMatchObject({ rows: described + 2 * reporting, rejected: 0 });
  await expectStations(freshet, feeds);
  expect(await freshet.runOnce()).toMatchObject({ rows: 0 });
});

test("Oslo's snapshots each replace the table, and the stream has each report once", async () => {
  const { feeds, freshet } = await serve('oslo-v2.2');
  for (const snapshot of snapshots) {
    feeds.station_status = snapshot;
    await freshet.runOnce();
    await expectStations(freshet, feeds);
  }
  const reports = (await freshet.read('reports', { order: ['_id'] })).rows;
  expect(reports).toHaveLength(12 * 260);
  expect(reports).toMatchObject(snapshots.flatMap(stationsIn).map(reportOf));
});

test("an operator's own format is refused as GBFS, and read by poll", async () => {
  const text = read('toulouse-jcdecaux-2020', 'stations.json');
  const { url } = await webServer(() => text);
  const table = (connector) => `CREATE TABLE stations (
    number INTEGER PRIMARY KEY, name VARCHAR, position STRUCT(lat DOUBLE, lng DOUBLE), last_update TIMESTAMPTZ
  ) WITH (connector = '${connector}', url = '${url}');`;
  const { freshet, edit } = await openProject(table('gbfs'));
  await expect(freshet.runOnce()).rejects.toMatchObject({ hint: expect.stringContaining("connector = 'poll'") });
  await edit(table('poll'));
  expect(await freshet.runOnce()).toMatchObject({ rows: 287, rejected: 0 });
  const expected = JSON.parse(text).map(({ number, name, position, last_update }) => ({
    ...{ number, name, position },
    last_update: last_update && new Date(last_update).toISOString(),
  }));
  expect((await freshet.read('stations', { order: ['number'] })).rows).toEqual(
    expected.sort((a, b) => a.number - b.number),
  );
});
