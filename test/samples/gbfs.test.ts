import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { webServer } from '../connectors/peers.ts';
import { openProject } from '../delivery/project.ts';
import { read, samples, serveSystem, snapshots, stationsIn, systems } from './gbfs-systems.ts';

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

async function serve(system) {
  const { feeds, url } = await serveSystem(system);
  return { feeds, freshet: (await openProject(pipeline, { GBFS: url })).freshet };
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
