import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { open } from '../../src/index.ts';
import { VirtualClock } from '../../src/testing/virtual-clock.ts';
import { folder } from '../cli/folder.ts';

const minute = 60_000;
const assets = ['css', 'js', 'png', 'jpg', 'jpeg', 'gif', 'svg', 'webp', 'ico', 'xbm', 'ttf', 'woff', 'woff2'];

/** Splits on spaces and quotes, which is enough for these two logs and shares nothing with the product's reader. */
function parse(line) {
  const [before, request, after] = line.split('"');
  const [ip, , , stamp, offset] = before.split(' ');
  const at = Date.parse(`${stamp.slice(1).replace(':', ' ').replaceAll('/', ' ')} ${offset.slice(0, -1)}`);
  const [method, path] = request.split(' ');
  const goal = method === 'POST' || ['.pdf', '.zip', '.gz', '.mpg'].some((ending) => path.endsWith(ending));
  const isPage = !assets.some((ending) => `${path}?`.toLowerCase().includes(`.${ending}?`));
  return { ip, at, path, isPage, converts: goal && Number(after.split(' ')[1]) < 400 };
}

/** Each visit's pages, with its number among its user's visits. */
function visitsOf(pages) {
  const [visits, latest] = [[], new Map()];
  for (const page of pages.toSorted((a, b) => a.at - b.at)) {
    const last = latest.get(page.ip);
    if (!last || page.at - last.pages.at(-1).at >= 30 * minute) {
      latest.set(page.ip, { ip: page.ip, started: page.at, nth: (last?.nth ?? 0) + 1, pages: [] });
      visits.push(latest.get(page.ip));
    }
    latest.get(page.ip).pages.push(page);
  }
  return visits;
}

const sum = (rows, value) => rows.reduce((total, row) => total + Number(value(row)), 0);
const users = (rows) => new Set(rows.map(({ ip }) => ip)).size;

test.each([
  ['apache-combined-2015.log', 'Blog', '/blog'],
  ['nasa-common-1995-08-01.log', 'Shuttle', '/shuttle'],
])('the web example reads %s as a plain script does', async (file, category, prefix) => {
  const log = resolve(process.env.FRESHET_SAMPLES, 'weblogs', file);
  const hits = readFileSync(log, 'utf8').trimEnd().split('\n').map(parse);
  const pages = hits.filter(({ isPage }) => isPage);
  const visits = visitsOf(pages);
  const clock = new VirtualClock('2026-06-01T00:00:00Z');
  const freshet = await open('examples/web', { data: folder(), env: { ACCESS_LOG: log }, clock });
  onTestFinished(() => freshet.close());
  const rows = async (name, options) => (await freshet.read(name, { limit: 100_000, ...options })).rows;

  // Each line is a row: one that lacks its closing quote, and those out of order, too.
  expect(await freshet.runOnce()).toMatchObject({ rejected: 0 });
  expect(await rows('hits', { columns: ['ip'] })).toHaveLength(hits.length);

  // The live page, whose range ends with the log.
  const end = Math.floor(Math.max(...pages.map(({ at }) => at)) / minute) * minute + minute;
  const inCategory = pages.filter(({ path }) => new RegExp(`^${prefix}([/?]|$)`).test(path));
  const windows = await rows('active_users', { where: { category } });
  expect(windows.length).toBeGreaterThan(50);
  for (const { window_start, window_end, users: counted } of windows) {
    const [from, to] = [Date.parse(window_start), Date.parse(window_end)];
    expect(counted).toBe(users(inCategory.filter(({ at }) => at >= from && at < to)));
  }
  const live = { range: { lastMs: 15 * minute } };
  const newest = (await rows('engagement', { ...live, order: ['-window_start'] }))[0];
  const from = Date.parse(newest.window_start) - 29 * minute;
  const recent = visits.filter(({ started }) => started >= from);
  expect(newest.visits).toBe(recent.length);
  expect(newest.bounce_rate_pct).toBeCloseTo((100 * sum(recent, ({ pages }) => pages.length === 1)) / recent.length);
  expect(newest.time_spent_seconds).toBeCloseTo(
    sum(recent, ({ pages, started }) => pages.at(-1).at - started) / 1000 / recent.length,
  );
  const since = end - 180 * minute;
  expect(sum(await rows('channels', { parameters: { since: new Date(since).toISOString() } }), (row) => row.hits)).toBe(
    sum(
      visits.filter(({ started }) => started >= since),
      ({ pages }) => pages.length,
    ),
  );
  expect((await rows('bouncing_pages', live)).length).toBeGreaterThan(0);

  // The history page.
  const categories = await rows('categories');
  const converted = visits.filter(({ pages }) => pages.some(({ converts }) => converts));
  expect(categories.slice(0, 3).map((row) => row.category)).toContain(category);
  expect(sum(categories, (row) => row.visits)).toBe(visits.length);
  expect(sum(categories, (row) => row.one_page)).toBe(sum(visits, ({ pages }) => pages.length === 1));
  expect(sum(categories, (row) => row.four_pages_or_more)).toBe(sum(visits, ({ pages }) => pages.length > 3));
  expect(sum(categories, (row) => row.later_visits)).toBe(sum(visits, ({ nth }) => nth > 2));
  expect(converted.length).toBeGreaterThan(10);
  expect(sum(await rows('conversions'), (row) => row.conversions)).toBe(converted.length);
  expect(sum(await rows('first_conversions'), (row) => row.customers)).toBe(users(converted));
  expect(sum(await rows('cities'), (row) => row.users)).toBe(users(pages));

  for (const verdict of await freshet.verify()) expect(verdict).toMatchObject({ missing: 0, extra: 0 });
});
