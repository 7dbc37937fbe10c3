import { expect, onTestFinished, test } from 'vitest';
import { open } from '../../src/index.ts';
import { VirtualClock } from '../../src/testing/virtual-clock.ts';
import { folder } from '../cli/folder.ts';
import { serveSystem, snapshots, stationsIn } from './gbfs-systems.ts';

async function bikesOn(system, now) {
  const { feeds, url } = await serveSystem(system);
  const freshet = await open('examples/bikes', {
    data: folder(),
    env: { GBFS_URL: url },
    clock: new VirtualClock(now),
  });
  onTestFinished(() => freshet.close());
  return { feeds, freshet, rows: async (name, options) => (await freshet.read(name, options)).rows };
}

const sum = (values) => values.reduce((total, value) => total + value, 0);
const bikesAt = (status) => status.num_bikes_available ?? status.num_vehicles_available;

test.each(['toulouse-v2.3', 'nantes-v3.0', 'paris-velib-v1', 'dubai-careem-v2.3', 'nashville-bcycle-v1.1'])(
  'the bikes example shows the stations of %s that rent',
  async (system) => {
    const { feeds, freshet, rows } = await bikesOn(system, '2026-11-01T00:00:00Z');
    expect(await freshet.runOnce()).toMatchObject({ rejected: 0 });
    const known = new Set(stationsIn(feeds.station_information).map(({ station_id }) => station_id));
    const renting = stationsIn(feeds.station_status).filter((one) => one.is_renting && known.has(one.station_id));
    const empty = renting.filter((one) => bikesAt(one) === 0 && one.num_docks_available > 0);
    const full = renting.filter((one) => bikesAt(one) > 0 && one.num_docks_available === 0);
    expect(await rows('totals')).toMatchObject([
      { stations: renting.length, bikes: sum(renting.map(bikesAt)), empty: empty.length, full: full.length },
    ]);
    for (const { from_id, to_id } of await rows('moves')) {
      expect(full.map(({ station_id }) => String(station_id))).toContain(from_id);
      expect(empty.map(({ station_id }) => String(station_id))).toContain(to_id);
    }
  },
);

test("Oslo's morning gives each station's traffic and day, and the stations that stay empty", async () => {
  const { feeds, freshet, rows } = await bikesOn('oslo-v2.2', '2022-10-24T09:31:00Z');
  const days = new Map();
  for (const snapshot of snapshots) {
    feeds.station_status = snapshot;
    await freshet.runOnce();
    for (const status of stationsIn(snapshot))
      days.set(status.station_id, [...(days.get(status.station_id) ?? []), status]);
  }
  const traffic = await rows('traffic');
  expect(traffic.length).toBeGreaterThan(250);
  for (const { station_id, departures, arrivals } of traffic) {
    const day = days.get(station_id);
    const steps = day.slice(1).flatMap((one, index) => (one.is_renting ? bikesAt(one) - bikesAt(day[index]) : []));
    expect([departures, arrivals]).toEqual([-1, 1].map((sign) => sum(steps.map((step) => Math.max(0, sign * step)))));
  }
  const [{ station_id: station }] = await rows('traffic', { order: ['-arrivals'], limit: 1 });
  const day = await rows('station_day', { parameters: { station }, order: ['ts'] });
  expect(day.map(({ bikes }) => bikes)).toEqual(days.get(station).map(bikesAt));

  // The third snapshot from the end is the last that is 30 minutes old.
  const stayed = [...days].filter(([, day]) => day.slice(-3).every((one) => one.is_renting && bikesAt(one) === 0));
  expect(stayed.length).toBeGreaterThan(10);
  expect((await rows('stays_empty')).map(({ station_id }) => station_id).sort()).toEqual(
    stayed.map(([id]) => id).sort(),
  );
});
