import { expect, test } from 'vitest';
import simulator from '../../examples/birds/simulator/main.ts';
import { sightingsIn } from '../../examples/birds/simulator/park.ts';
import { families } from '../../examples/birds/simulator/species.ts';
import { Client } from '../../examples/shared/client.ts';
import { server } from '../cli/binary.ts';
import { folder } from '../cli/folder.ts';

/** The array is reshuffled at this second, and every 120 after it. */
const start = Date.parse('2026-05-10T12:00Z') / 1000;
const seconds = (from, count) => Array.from({ length: count }, (_, index) => sightingsIn(1, from + index)).flat();
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const deviation = (values) => Math.sqrt(mean(values.map((value) => value ** 2)) - mean(values) ** 2);

/** The flocks of a thousand birds, each with its share of the sightings, the most seen first. */
function flocksOf(sightings) {
  const shares = new Map();
  for (const flock of sightings.map(({ id }) => Math.floor(id / 1000))) {
    shares.set(flock, (shares.get(flock) ?? 0) + 1 / sightings.length);
  }
  return [...shares].sort((a, b) => b[1] - a[1]);
}

test('sightings depend on the seed and the second', () => {
  expect(sightingsIn(1, start)).toEqual(sightingsIn(1, start));
  expect(sightingsIn(2, start)).not.toEqual(sightingsIn(1, start));
  expect(Object.keys(sightingsIn(1, start)[0])).toEqual(['id', 'name', 'family', 'lat', 'lon', 'timestamp']);
});

test('there are 250,000 birds, each of one species', () => {
  const thousands = Object.values(families).flatMap(Object.values);
  expect(thousands.reduce((sum, count) => sum + count)).toBe(250);
  const sightings = seconds(start, 360);
  expect(sightings.every(({ id }) => id >= 0 && id < 250_000)).toBe(true);
  expect(flocksOf(sightings)).toHaveLength(250);
  const distinct = (key) => new Set(sightings.map(key)).size;
  expect(distinct(({ id, name, family }) => `${id} ${name} ${family}`)).toBe(distinct(({ id }) => id));
});

test('the index is Gaussian with a deviation of a sixth, into an array that is reshuffled', () => {
  const [before, after] = [flocksOf(seconds(start, 120)), flocksOf(seconds(start + 120, 120))];
  const share = (flocks) => flocks.reduce((sum, [, each]) => sum + each, 0);
  // One and two deviations either side of the middle are a third and two thirds of the array.
  expect(share(before.slice(0, 83))).toBeCloseTo(0.683, 1);
  expect(share(before.slice(0, 167))).toBeCloseTo(0.957, 2);
  const wereCommon = new Set(before.slice(0, 83).map(([flock]) => flock));
  expect(share(after.filter(([flock]) => wereCommon.has(flock)))).toBeLessThan(0.45);
});

test('places are uniform over the park, and a Gaussian delay puts sightings out of order', () => {
  const sightings = seconds(start, 30);
  for (const [axis, low, high] of [
    ['lat', 40.764145, 40.80041],
    ['lon', -73.981419, -73.949232],
  ]) {
    const shares = sightings.map((sighting) => (sighting[axis] - low) / (high - low));
    expect(shares.every((share) => share >= 0 && share <= 1)).toBe(true);
    expect(mean(shares)).toBeCloseTo(0.5, 1);
    expect(deviation(shares)).toBeCloseTo(Math.sqrt(1 / 12), 2);
  }
  const delays = sightings.map(({ timestamp }, index) => start + index / 400 - timestamp / 1000);
  expect(mean(delays)).toBeCloseTo(1, 1);
  expect(deviation(delays)).toBeCloseTo(0.4, 1);
  expect(mean(delays.map((delay) => Number(Math.abs(delay - 1) < 0.4)))).toBeCloseTo(0.683, 1);
});

test('the simulator loads seven days, and a second start repeats nothing', async () => {
  const url = new URL((await server('.', 'examples/birds', '--data', folder())).url).href;
  const client = new Client(url, new AbortController().signal);
  const feed = async (env) => {
    const stop = new AbortController();
    await (await simulator({ env, signal: stop.signal })).feed(url);
    stop.abort();
  };

  await feed({ SIGHTINGS: '/srv/*.jsonl' });
  expect(await client.rows('views/sightings?limit=1')).toEqual([]);
  await feed({});
  await feed({});
  expect(await client.rows('queries/history')).toHaveLength(7);
  const sightings = await client.rows('views/sightings?columns=id,lat,timestamp&limit=1000000');
  expect(sightings.length).toBeGreaterThan(50_000);
  expect(new Set(sightings.map((row) => JSON.stringify(row))).size).toBe(sightings.length);
});
