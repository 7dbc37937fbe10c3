import { readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { writeBacklog } from '../../examples/web/simulator/backlog.ts';
import simulator from '../../examples/web/simulator/main.ts';
import { networks } from '../../examples/web/simulator/shop.ts';
import { Traffic } from '../../examples/web/simulator/traffic.ts';
import { open } from '../../src/index.ts';
import { folder } from '../cli/folder.ts';

const noon = Date.parse('2026-01-20T12:00Z');
const [minute, day] = [60_000, 86_400_000];

function timesIn(log) {
  const stamps = readFileSync(log, 'utf8').match(/(?<=\[).+(?=\])/g);
  return stamps.map((stamp) => Date.parse(stamp.replace(':', ' ').replaceAll('/', ' ')));
}

const inOrder = (times) => times.every((time, index) => index === 0 || time >= times[index - 1]);

test('a log depends on its seed, and not on the pieces in which it is taken', () => {
  const traffic = (seed) => new Traffic(seed, noon, () => 0.1);
  const whole = traffic(1).until(noon + 180 * minute);
  const pieces = traffic(1);
  expect(whole.length).toBeGreaterThan(1000);
  expect([...pieces.until(noon + 123_456), ...pieces.until(noon + 180 * minute)]).toEqual(whole);
  expect(traffic(2).until(noon + 180 * minute)).not.toEqual(whole);
});

test('places.csv has the networks of the simulator', () => {
  expect(readFileSync('examples/web/places.csv', 'utf8').match(/^[\d.]+/gm)).toEqual(
    networks.map(({ prefix }) => prefix),
  );
});

test('the simulator starts with two weeks, and a later start fills the gap', async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: noon });
  onTestFinished(() => vi.useRealTimers());
  const stage = { folder: folder(), env: {}, signal: new AbortController().signal };
  const log = (await simulator(stage)).env.ACCESS_LOG;
  const first = timesIn(log);
  expect(first[0]).toBeLessThan(noon - 13.9 * day);
  expect(first.filter((time) => time >= noon - minute).length).toBeGreaterThan(90);

  utimesSync(log, new Date(noon), new Date(noon));
  vi.setSystemTime(noon + day);
  await simulator(stage);
  const both = timesIn(log);
  expect(both.slice(0, first.length)).toEqual(first);
  expect(inOrder(both)).toBe(true);
  expect(both[first.length]).toBeLessThan(noon + 120 * minute);
  expect(both.at(-1)).toBeGreaterThan(noon + day - minute);
});

test('it writes nothing when there is a real log', async () => {
  const stage = { folder: folder(), env: { ACCESS_LOG: '/srv/access.log' }, signal: new AbortController().signal };
  expect((await simulator(stage)).env).toEqual(stage.env);
  expect(readdirSync(stage.folder)).toEqual([]);
});

test('a backlog has the size asked for, and the visits of a believable shop', async () => {
  const root = folder();
  const log = join(root, 'access.log');
  await writeBacklog(log, { hits: 10_000, days: 7, until: noon });
  const times = timesIn(log);
  expect(times).toHaveLength(10_000);
  expect(inOrder(times)).toBe(true);
  expect(times.at(-1)).toBeGreaterThan(noon - 60 * minute);
  expect(times.at(-1)).toBeLessThan(noon + 10 * minute);

  const freshet = await open('examples/web', { data: join(root, 'data'), env: { ACCESS_LOG: log } });
  onTestFinished(() => freshet.close());
  expect(await freshet.runOnce()).toMatchObject({ rejected: 0 });
  const rows = async (name) => (await freshet.read(name)).rows;
  const products = (await rows('categories')).filter(({ category }) => category !== 'Front Page');
  expect(
    products
      .map(({ category }) => category)
      .sort()
      .join(),
  ).toBe('Condo,Flood,Home Owner,Renters,Umbrella,Vehicle');
  for (const { visits, one_page, later_visits, conversion_pct } of products) {
    expect(one_page / visits).toBeGreaterThan(0.15);
    expect(one_page / visits).toBeLessThan(0.6);
    expect(later_visits).toBeGreaterThan(0);
    expect(conversion_pct).toBeGreaterThan(0);
    expect(conversion_pct).toBeLessThan(25);
  }
  expect(await rows('channels')).toHaveLength(6);
  expect((await rows('cities')).filter(({ lat }) => lat !== null)).toHaveLength(40);
});
