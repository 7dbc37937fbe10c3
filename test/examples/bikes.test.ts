import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { buildStations } from '../../examples/bikes/simulator/city.ts';
import simulator from '../../examples/bikes/simulator/main.ts';
import { serveOperator } from '../../examples/bikes/simulator/server.ts';
import { Tide } from '../../examples/bikes/simulator/tide.ts';
import { open } from '../../src/index.ts';
import { VirtualClock } from '../../src/testing/virtual-clock.ts';
import { eventually } from '../cli/binary.ts';
import { folder } from '../cli/folder.ts';
import { startReceiver } from '../delivery/receiver.ts';
import { simulated } from './stage.ts';

test('on a working day, bikes go from where people live to where they work, and come back', () => {
  const stations = buildStations();
  const fill = (time, side) => {
    const statuses = new Tide(stations).statusAt(Date.parse(`2026-03-03T${time}+01:00`));
    const shares = stations.flatMap(({ pull, capacity }, index) =>
      Math.sign(pull) === side ? statuses[index].num_bikes_available / capacity : [],
    );
    return shares.reduce((sum, share) => sum + share) / shares.length;
  };
  for (const night of ['05:00', '23:00']) {
    expect(fill('12:00', 1) - fill(night, 1)).toBeGreaterThan(0.4);
    expect(fill(night, -1) - fill('12:00', -1)).toBeGreaterThan(0.4);
  }
});

test('the simulator fills every panel through GBFS, and gets the alerts', async () => {
  const { client, files } = await simulated('bikes', simulator);
  const stations = buildStations();
  const shown = await client.rows('views/availability');
  expect(shown).toHaveLength(stations.length - 2);
  for (const { station_id, bikes, docks, state, ...described } of shown) {
    expect(stations[station_id - 1]).toMatchObject(described);
    expect(bikes + docks).toBe(described.capacity);
  }
  expect((await client.rows('queries/station_day?station=1')).length).toBeGreaterThan(90);
  expect(await client.rows('queries/usual_fill')).toHaveLength(20 * 24);
  expect((await client.rows('queries/moves')).length).toBeGreaterThan(0);
  await eventually(async () => {
    const [{ name }] = await client.rows('queries/stays_empty');
    expect(readFileSync(join(files, 'alerts.jsonl'), 'utf8')).toContain(name);
  });
});

test('a webhook hears once of a station that stays empty, and again when it is retired; its history stays', async () => {
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const stations = buildStations().slice(0, 2);
  const statuses = [0, 5].map((bikes, index) => ({
    station_id: stations[index].station_id,
    num_bikes_available: bikes,
    num_docks_available: 9,
    is_renting: true,
  }));
  const operator = await serveOperator({ stations, tide: { statusAt: () => statuses } }, stop.signal);
  const receiver = await startReceiver();
  const clock = new VirtualClock(Date.now());
  const env = { GBFS_URL: `${operator}/gbfs.json`, ALERT_URL: receiver.url };
  const freshet = await open('examples/bikes', { data: folder(), env, clock });
  onTestFinished(() => freshet.close());
  const sentAfter = async (minutes) => {
    clock.advance(minutes * 60_000);
    await freshet.runOnce();
    return receiver.drain();
  };

  const nothing = { upsert: [], remove: [] };
  expect(await sentAfter(0)).toEqual(nothing);
  expect(await sentAfter(25)).toEqual(nothing);
  expect(await sentAfter(10)).toMatchObject({ upsert: [{ station_id: '1', name: 'Capitole Centre' }], remove: [] });
  expect(await sentAfter(10)).toEqual(nothing);
  stations.shift();
  expect(await sentAfter(1)).toEqual({ upsert: [], remove: [{ station_id: '1' }] });
  expect((await freshet.read('availability')).rows).toMatchObject([{ station_id: '2' }]);
  expect((await freshet.read('station_day', { parameters: { station: '1' } })).rows).toMatchObject([{ bikes: 0 }]);
});
