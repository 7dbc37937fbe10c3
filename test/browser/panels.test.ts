import { readFileSync } from 'node:fs';
import { beforeAll } from 'vitest';
import { asCells, pipeline, sale, shownNumbers } from './shop.ts';
import { expect, expectAccessible, panel, screenshots, sharedProject, shownRows, test } from './visit.ts';

const project = sharedProject({
  'pipeline.sql': `${pipeline}
    CREATE TABLE notes (id INTEGER PRIMARY KEY, note VARCHAR, amount INTEGER);
    CREATE STREAM readings (ts TIMESTAMPTZ, level DOUBLE);`,
  'dashboards/main.yaml': `
latency: true
panels:
  - { type: log, title: Log, from: sales, width: 7, height: 3 }
  - { type: table, title: Items, from: items, limit: 100, width: 5, height: 3 }
  - { type: table, title: Notes, from: notes, columns: [note, amount], order: id, width: 6, height: 8 }
  - { type: number, title: Level, from: readings, values: level, trend: ts, width: 6, height: 8 }
  - { type: number, title: Total, from: total }`,
});

const name = (index) => `item ${String(index).padStart(3, '0')}`;
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const logged = async (page) => (await shownRows(panel(page, 'Log'))).map(([, , item]) => item);

beforeAll(() =>
  project.push(
    'sales',
    many(500, (index) => sale('12:00:00', name(index), index % 2 ? 'south' : 'north', index)),
  ),
);

async function download(page, title) {
  const [file] = await Promise.all([
    page.waitForEvent('download'),
    panel(page, title).getByRole('button', { name: 'Download CSV' }).click(),
  ]);
  return { name: file.suggestedFilename(), text: readFileSync(await file.path(), 'utf8') };
}

test('a table sorts all of its rows, and draws only those in sight', async ({ page }) => {
  await page.goto(project.url);
  const items = panel(page, 'Items');
  const top = async () => (await shownRows(items)).slice(0, 5);
  await items.getByRole('button', { name: 'Cents' }).click();
  await expect.poll(top).toEqual(asCells(await project.read('views/items?order=-cents&limit=5')));
  await items.getByRole('button', { name: 'Cents' }).click();
  await expect(items.getByRole('columnheader', { name: 'Cents' })).toHaveAttribute('aria-sort', 'ascending');
  await items.getByRole('button', { name: 'First 100 · Show more' }).click();
  await expect(items.getByRole('table')).toHaveAttribute('aria-rowcount', '501');
  await items.locator('.scroller').evaluate((box) => box.scrollTo(0, box.scrollHeight));
  await expect(items.getByText(name(499))).toBeInViewport();
  expect((await shownRows(items)).length).toBeLessThan(30);
});

test('a log is searched on the server, marks what it finds, and opens a row', async ({ page }) => {
  await page.goto(project.url);
  const log = panel(page, 'Log');
  await log.getByRole('searchbox').fill('"ITEM 00" -shop:south');
  const found = [8, 6, 4, 2, 0].map(name);
  await expect.poll(() => logged(page)).toEqual(found);
  await page.reload();
  await expect.poll(() => logged(page)).toEqual(found);
  await expect(log.locator('mark')).toHaveText(found.map(() => 'item 00'));
  await log.getByText(name(4)).click();
  await expect(log.getByRole('definition')).toHaveText(['2024-07-01 08:00:00', 'north', name(4), '4']);
  await expectAccessible(page);
  await screenshots(page, 'panels');
  await page.goBack();
  await expect(log.getByRole('searchbox')).toHaveValue('');
  await expect.poll(async () => (await logged(page))[0]).toBe(name(499));
});

test('a narrow log leaves out the date on that day alone', async ({ page }) => {
  const time = panel(page, 'Log').locator('td.instant').first();
  // The day ends at 04:00 UTC in the project's zone.
  for (const [now, width, text] of [
    ['2024-07-02T03:59:00Z', 390, '08:00:00'],
    ['2024-07-02T03:59:00Z', 1280, '2024-07-01 08:00:00'],
    ['2024-07-02T04:00:00Z', 390, '2024-07-01 08:00:00'],
  ]) {
    await page.clock.setFixedTime(now);
    await page.setViewportSize({ width, height: 800 });
    await page.goto(project.url);
    await expect(time).toHaveText(text);
  }
});

test('an update moves neither the focus nor a scroll position, and a scrolled log holds still', async ({ page }) => {
  await page.goto(project.url);
  const [log, items] = [panel(page, 'Log'), panel(page, 'Items')];
  for (const region of [log, items]) {
    await expect(region).toHaveAttribute('data-status', 'live');
    await region.locator('.scroller').evaluate((box) => box.scrollTo(0, 520));
  }
  await expect(log.getByText(name(475))).toBeInViewport();
  await page.evaluate(() => scrollTo(0, 40));
  await items.getByRole('table').evaluate((table) => table.focus({ preventScroll: true }));
  const before = await log.getByText(name(475)).boundingBox();

  await project.push('sales', [sale('12:00:01', 'a new one'), sale('12:00:01', name(22))]);
  await expect(log.getByRole('button', { name: '2 new rows' })).toBeVisible();
  await expect.poll(() => shownRows(items)).toContainEqual([name(22), '2', '122']);
  expect(await log.getByText(name(475)).boundingBox()).toEqual(before);
  expect(await items.locator('.scroller').evaluate((box) => [box.scrollTop, scrollY])).toEqual([520, 40]);
  await expect(items.getByRole('table')).toBeFocused();

  await log.getByRole('button', { name: '2 new rows' }).click();
  await expect.poll(async () => (await logged(page)).slice(0, 3)).toEqual([name(22), 'a new one', name(499)]);
  await project.push('sales', [sale('12:00:02', 'the last')]);
  await expect.poll(async () => (await logged(page))[0]).toBe('the last');
});

test('panels share one socket, and those off screen have no subscription', async ({ page }) => {
  const [sockets, subscribed] = [[], new Map()];
  page.on('websocket', (socket) => {
    sockets.push(socket.url());
    socket.on('framesent', ({ payload }) => {
      const { id, subscribe, unsubscribe } = JSON.parse(payload);
      if (subscribe) subscribed.set(id, subscribe);
      if (unsubscribe) subscribed.delete(id);
    });
  });
  const names = () => [...subscribed.values()].sort();
  await page.setViewportSize({ width: 1280, height: 600 });
  await page.goto(project.url);
  await expect.poll(names).toEqual(['items', 'notes', 'readings', 'sales']);
  await panel(page, 'Total').scrollIntoViewIfNeeded();
  await expect.poll(names).toEqual(['notes', 'readings', 'total']);
  await project.push('sales', [sale('12:00:03', 'while away')]);
  await expect.poll(() => shownNumbers(panel(page, 'Total'))).toEqual(asCells(await project.read('views/total'))[0]);
  await page.evaluate(() => scrollTo(0, 0));
  await expect.poll(async () => (await logged(page))[0]).toBe('while away');
  expect(sockets).toHaveLength(1);
});

test('a download keeps text as text, and has the rows that were thinned away', async ({ page }) => {
  await page.goto(project.url);
  await expect(panel(page, 'Notes')).toContainText('No rows yet');
  await project.push(
    'notes',
    ['=1+1', '007', 'Zoë, 東京', null].map((note, id) => ({ id, note, amount: -id })),
  );
  await expect(panel(page, 'Notes')).toContainText('Zoë');
  expect(await download(page, 'Notes')).toEqual({
    name: 'notes.csv',
    text: `\uFEFFid,note,amount\r\n0,'=1+1,0\r\n1,'007,-1\r\n2,"Zoë, 東京",-2\r\n3,,-3\r\n`,
  });

  // The table shows 100 of them.
  expect((await download(page, 'Items')).text.trim().split('\r\n')).toHaveLength(
    1 + (await project.read('views/items')).length,
  );

  const readings = many(2000, (level) => ({ ts: new Date(Date.UTC(2024, 0, 1, 0, level)).toISOString(), level }));
  await project.push('readings', readings);
  await expect.poll(() => shownNumbers(panel(page, 'Level'))).toEqual(['1999']);
  const lines = (await download(page, 'Level')).text.trim().split('\r\n');
  expect(lines).toEqual(['ts,level', ...readings.map(({ ts, level }) => `${ts},${level}`)]);
});

test('a panel shows its latency, and SQL that gives its rows', async ({ page }) => {
  await page.goto(project.url);
  const items = panel(page, 'Items');
  await expect(items.locator('.latency')).toHaveText(/^query [\d.]+ m?s$/);
  await project.push('sales', [sale('12:00:04', name(1))]);
  await expect(items.locator('.latency')).toHaveText(/^event [\d.]+ m?s$/);
  const opener = items.getByRole('button', { name: 'Show SQL and latency' });
  await opener.click();
  const dialog = page.getByRole('dialog', { name: 'Items' });
  await expect(dialog.getByRole('row', { name: 'Event to screen' })).toContainText(/[\d.]+ m?s/);
  await expect(dialog).toContainText('GROUP BY item');
  const body = JSON.stringify({ sql: await dialog.locator('pre').first().textContent() });
  const answer = await page.request.post(`${project.url}api/v1/sql`, {
    data: body,
    headers: { 'content-type': 'application/json' },
  });
  expect((await answer.json()).rows).toEqual(await project.read('views/items?order=item&limit=100'));
  await expectAccessible(page);
  await screenshots(page, 'inspector');
  await page.keyboard.press('Escape');
  await expect(opener).toBeFocused();
});
