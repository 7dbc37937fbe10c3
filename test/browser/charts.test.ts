import { beforeAll } from 'vitest';
import { expect, expectAccessible, hover, panel, screenshots, sharedProject, shownRows, test } from './visit.ts';

const markup = '<img src=x onerror=alert(1)>{b}';
const project = sharedProject({
  'pipeline.sql': `
    SET TimeZone = 'America/New_York';
    CREATE STREAM sales (ts TIMESTAMPTZ, shop VARCHAR, wait_ms DOUBLE, items INTEGER, WATERMARK FOR ts AS ts);
    CREATE STREAM probes (ts TIMESTAMPTZ, level DOUBLE, WATERMARK FOR ts AS ts);
    CREATE STREAM pings (ts TIMESTAMPTZ DEFAULT now(), host VARCHAR, WATERMARK FOR ts AS ts);
    CREATE STREAM visits (ts TIMESTAMPTZ, user VARCHAR, WATERMARK FOR ts AS ts);
    CREATE STREAM orders (item VARCHAR, "by0" VARCHAR, n INTEGER, price DOUBLE);
    CREATE VIEW kinds AS SELECT shop, hour(ts) AS hour, count(DISTINCT wait_ms) AS waits FROM sales GROUP BY ALL;
    CREATE VIEW huge AS SELECT count(*) * 9007199254740993 AS amount FROM sales;
    CREATE VIEW items AS SELECT item, sum(n) AS sold FROM orders GROUP BY ALL;
    CREATE VIEW users AS SELECT window_start, user, count(*) AS visits FROM TUMBLE(visits, ts, INTERVAL 1 DAY) GROUP BY ALL;
    CREATE VIEW daily AS SELECT window_start, window_end, shop, count(*) AS sales, avg(wait_ms) AS avg_wait_ms
      FROM TUMBLE(sales, ts, INTERVAL 1 DAY) GROUP BY ALL;
    CREATE VIEW hourly AS SELECT hour(ts) AS hour, shop, count(*) AS sales FROM sales GROUP BY ALL;
    CREATE VIEW shops AS SELECT shop, count(*) AS sales, avg(wait_ms) AS avg_wait_ms FROM sales GROUP BY ALL;
    CREATE VIEW recent AS SELECT window_start, window_end, host, count(*) AS pings
      FROM HOP(pings, ts, INTERVAL 1 MINUTE, INTERVAL 10 MINUTE) GROUP BY ALL;`,
  'dashboards/sales.yaml': `
    controls: { time: { type: time } }
    panels:
      - { type: bars, title: Days, from: daily, y: sales, by: shop, width: 4 }
      - { type: area, title: Area, from: daily, y: sales, by: shop, width: 4 }
      - { type: line, title: Waits, from: daily, y: avg_wait_ms, by: shop, where: { shop: $shop }, width: 4 }
      - { type: bars, title: Shops, from: shops, y: sales, click: { shop: shop }, width: 4, height: 2 }
      - { type: ranking, title: Ranks, from: shops, click: { shop: shop }, width: 4, height: 2 }
      - { type: scatter, title: Dots, from: shops, x: sales, y: avg_wait_ms, by: shop, click: { shop: shop }, width: 4, height: 2 }
      - { type: histogram, title: Spread, from: sales, x: wait_ms, bins: 10, height: 2 }
      - { type: heatmap, title: Hours, from: hourly, x: hour, y: shop, value: sales, height: 2 }`.replaceAll(
    '\n    ',
    '\n',
  ),
  'dashboards/long.yaml': 'panels: [{ type: line, title: Level, from: probes, x: ts, y: level, width: 4 }]',
  'dashboards/merged.yaml': `
    controls: { shop: { type: select, from: shops } }
    panels:
      - { type: ranking, title: Ranks, from: daily, labels: shop, values: sales, newest: none }
      - { type: line, title: Waits, from: daily, y: avg_wait_ms, by: none }
      - { type: bars, title: Kinds, from: kinds, x: shop, y: waits, by: none }
      - { type: number, title: Shop, from: shops, values: sales, where: { shop: $shop } }
      - { type: number, title: Huge, from: huge }`.replaceAll('\n    ', '\n'),
  'dashboards/orders.yaml': `
    panels:
      - { type: bars, title: Sums, from: orders, x: by0, y: { column: n, additive: true }, click: { item: item } }
      - { type: bars, title: Means, from: orders, x: by0, y: price, order: -by0 }
      - { type: bars, title: Items, from: items }
      - { type: bars, title: Split, from: orders, x: by0, by: item, y: { column: n, additive: true } }
      - { type: heatmap, title: Grid, from: orders, x: by0, y: item, value: { column: n, additive: true } }`.replaceAll(
    '\n    ',
    '\n',
  ),
  'dashboards/wide.yaml': `
    controls: { time: { type: time } }
    panels: [{ type: bars, title: Users, from: users, y: visits, by: user }]`.replaceAll('\n    ', '\n'),
  'dashboards/live.yaml': `
    controls: { time: { type: time, default: 30m } }
    panels:
      - { type: area, title: Pings, from: recent, x: window_end, y: pings, by: host }
      - { type: ranking, title: Hosts, from: recent, labels: host, values: pings }`.replaceAll('\n    ', '\n'),
});

// The clocks go forward on 8 March, and nothing is sold on the 9th.
const sales = [
  ['07T15', 'North', 10],
  ['08T04', 'North', 30],
  ['08T04', 'South', 95],
  ['08T15', 'North', 50],
  ['10T15', 'North', 20],
  ['10T15', 'South', 45],
  ['10T16', markup, 12],
].map(([time, shop, wait_ms]) => ({ ts: `2026-03-${time}:30:00Z`, shop, wait_ms }));

beforeAll(() => project.push('sales', sales));

async function open(page, search) {
  await page.setViewportSize({ width: 1280, height: 1000 });
  await page.goto(`${project.url}?page=${search}`);
  await expect(page.locator('[data-status]').first()).toBeVisible();
  await expect(page.locator('[data-status="loading"]')).toHaveCount(0);
}

async function valuesOf(region) {
  await region.getByRole('button', { name: 'Show values' }).click();
  await expect(region.getByRole('table')).toBeVisible();
  const rows = await shownRows(region);
  await region.getByRole('button', { name: 'Show values' }).click();
  return rows;
}

const swatches = (region) =>
  region
    .getByRole('listitem')
    .evaluateAll((items) => items.map((item) => [item.textContent, getComputedStyle(item.querySelector('i')).color]));

/** How many of a chart's pixels have about this colour. */
function painted(region, color) {
  return region.getByRole('img').evaluate((canvas, wanted) => {
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
    copy.drawImage(canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
    let count = 0;
    for (let at = 0; at < data.length; at += 4) {
      if (data[at + 3] > 60 && wanted.every((level, channel) => Math.abs(data[at + channel] - level) < 6)) count++;
    }
    return count;
  }, color.match(/\d+/g).map(Number));
}

test("each chart shows the API's values, with markup as text", async ({ page }) => {
  await open(page, 'sales');
  const daily = await project.read('views/daily');
  const days = ['10T04', '09T04', '08T05', '07T05'].map((day) => `2026-03-${day}:00:00.000Z`);
  const byDay = (column, missing) =>
    days.map((day) => [
      day,
      ...[markup, 'North', 'South'].map((shop) =>
        String(daily.find((row) => row.window_start === day && row.shop === shop)?.[column] ?? missing),
      ),
    ]);
  expect(byDay('sales', 0).map((row) => row.slice(1).join())).toEqual(['1,1,1', '0,0,0', '0,1,0', '0,2,1']);
  expect(await valuesOf(panel(page, 'Days'))).toEqual(byDay('sales', 0));
  expect(await valuesOf(panel(page, 'Area'))).toEqual(byDay('sales', 0));
  expect(await valuesOf(panel(page, 'Waits'))).toEqual(byDay('avg_wait_ms', null));

  const shops = (await project.read('views/shops?order=-sales')).map((row) => Object.values(row).map(String));
  expect(await shownRows(panel(page, 'Ranks'))).toEqual(shops);
  expect(await valuesOf(panel(page, 'Shops'))).toEqual(shops.map((row) => row.slice(0, 2)));
  expect((await valuesOf(panel(page, 'Dots'))).sort()).toEqual(shops.sort());
  const bins = [2, 1, 1, 1, 1, 0, 0, 0, 1].map((count, bin) => [String(bin * 10 + 10), String(count)]);
  expect(await valuesOf(panel(page, 'Spread'))).toEqual(bins);
  const hours = await valuesOf(panel(page, 'Hours'));
  expect(hours.filter((row) => row.slice(1).some(Number)).map(String)).toEqual([
    '10,0,1,0',
    '11,0,2,1',
    '12,1,0,0',
    '23,0,1,1',
  ]);

  const tooltip = await hover(panel(page, 'Days'), 0.88);
  await expect(tooltip).toContainText('Mar 10, 2026');
  await expect(tooltip.getByRole('term')).toHaveText(['South', 'North', markup, 'Total']);
  await expect(tooltip.getByRole('definition')).toHaveText(['1', '1', '1', '3']);
  await expect(page.locator('.panel img')).toHaveCount(0);
  await panel(page, 'Area').getByRole('button', { name: 'Show values' }).click();
  await expectAccessible(page);
  await screenshots(page, 'charts');
});

test('bars are as large as their values, in the colours of the legend, in both themes', async ({ page }) => {
  await open(page, 'sales');
  const days = panel(page, 'Days');
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme);
    const keys = await swatches(days);
    expect(await swatches(panel(page, 'Dots'))).toEqual(keys);
    const [one, four, two] = await Promise.all(keys.map(([, color]) => painted(days, color)));
    expect([Math.round(four / one), Math.round(two / one)]).toEqual([4, 2]);
  }
});

test('a click on a bar, a rank or a dot sets a control, and a second lets go', async ({ page }) => {
  await open(page, 'sales');
  const [shops, waits] = [panel(page, 'Shops'), panel(page, 'Waits')];
  const keys = await swatches(waits);
  await expect(await hover(shops, 0.52)).toContainText('South');
  await page.mouse.down();
  await page.mouse.up();
  await expect(page).toHaveURL(/shop=South/);
  await expect.poll(() => swatches(waits)).toEqual([keys[2]]);

  await panel(page, 'Ranks').getByRole('button', { name: 'South', pressed: true }).click();
  await expect(page).not.toHaveURL(/shop=/);

  await panel(page, 'Dots').getByRole('img').focus();
  await page.keyboard.press('Home');
  await expect(page.getByRole('tooltip')).toContainText(markup);
  await page.keyboard.press('ArrowRight');
  await expect(page.getByRole('tooltip').getByRole('definition')).toHaveText(['2', '70 ms']);
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(/shop=South/);
});

test('a drag sets the time control', async ({ page }) => {
  await open(page, 'sales');
  await hover(panel(page, 'Days'), 0.6);
  await page.mouse.down();
  await hover(panel(page, 'Days'), 0.4);
  await page.mouse.up();
  await expect(page).toHaveURL(/time=2026-03-0[78]T.+2026-03-0[89]T/);
  await expect(panel(page, 'Area').getByRole('listitem')).not.toContainText([markup]);
  expect((await valuesOf(panel(page, 'Area'))).map(([day]) => day)).not.toContain('2026-03-10T04:00:00.000Z');
});

test('a long series is thinned, and keeps its peak', async ({ page }) => {
  const level = (second) => (second === 12_345 ? 500 : second % 7);
  const rows = Array.from({ length: 20_000 }, (_, second) => ({ ts: 1_700_000_000 + second, level: level(second) }));
  await project.push('probes', rows);
  await open(page, 'long');
  const region = panel(page, 'Level');
  await region.getByRole('button', { name: 'Show values' }).click();
  const more = region.getByRole('button', { name: 'Show more' });
  while (await more.isVisible()) await more.click();
  const shown = await shownRows(region);
  expect(shown.length).toBeLessThan(4000);
  expect(shown).toContainEqual([new Date(1_700_012_345_000).toISOString(), '500']);
  expect(shown.filter(([time, value]) => Number(value) !== level(Date.parse(time) / 1000 - 1_700_000_000))).toEqual([]);
});

test('thousands of categories are folded by the server, and still add up', async ({ page }) => {
  const visit = (user) => ({ ts: '2026-03-07T15:00:00Z', user: `u${user}` });
  await project.push(
    'visits',
    Array.from({ length: 20_107 }, (_, index) => visit(index % 20_100)),
  );
  const frames = [];
  page.on('websocket', (socket) => socket.on('framereceived', ({ payload }) => frames.push(String(payload))));
  // The short range is first asked for whole.
  for (const time of ['all', '2026-03-07T05:00:00Z/2026-03-08T05:00:00Z']) {
    frames.length = 0;
    await open(page, `wide&time=${time}`);
    await expect
      .poll(() => frames.findLast((frame) => frame.includes('"_rest"'))?.length ?? Infinity)
      .toBeLessThan(9000);
    await expect(panel(page, 'Users').getByRole('listitem').last()).toHaveText('20,093 others');
    expect(await valuesOf(panel(page, 'Users'))).toEqual([['2026-03-07T05:00:00.000Z', ...'2222222', '20093']]);
  }
});

test('groups that a panel does not tell apart are merged, and none passes for the whole', async ({ page }) => {
  await open(page, 'merged');
  expect((await shownRows(panel(page, 'Ranks'))).map(String)).toEqual(['North,4', 'South,2', `${markup},1`]);
  expect((await valuesOf(panel(page, 'Waits'))).at(-1)).toEqual(['2026-03-07T05:00:00.000Z', '57.5']);
  await expect(panel(page, 'Waits')).toContainText('averaged');
  await expect(panel(page, 'Kinds')).toContainText('Distinct counts are added');
  await expect(panel(page, 'Huge').locator('data')).toHaveText('6.31E16');
  await expect(page.locator('body')).toHaveCSS('font-variant-ligatures', 'no-contextual');
  await expect(panel(page, 'Shop')).toContainText('Set Shop above');
  await page.getByRole('combobox', { name: 'Shop' }).selectOption('South');
  await expect(panel(page, 'Shop').locator('data')).toHaveText('2');
});

test('bars of categories and heat maps cover every row, however many', async ({ page }) => {
  const early = Array.from({ length: 100 }, () => ({ item: null, by0: 'early', n: 5, price: 4 }));
  const late = Array.from({ length: 21_000 }, (_, at) => ({
    item: `i${at}`,
    by0: 'late',
    n: 1,
    price: at % 2 ? at % 4 : null,
  }));
  await project.push('orders', [...early, ...late]);
  await open(page, 'orders');
  const values = async (title) => (await valuesOf(panel(page, title))).map(String);
  expect(await values('Sums')).toEqual(['late,21000', 'early,500']);
  expect(await values('Means')).toEqual(['late,2', 'early,4']);
  await expect(panel(page, 'Means')).toContainText('averaged');
  await expect.poll(async () => (await values('Items')).at(-1)).toBe('20,972 others,20972');
  await expect(panel(page, 'Split').getByRole('listitem').last()).toHaveText('20,994 others');
  for (const title of ['Split', 'Grid']) {
    const sums = (await valuesOf(panel(page, title))).map(([name, ...cells]) => [
      name,
      cells.reduce((sum, cell) => sum + Number(cell), 0),
    ]);
    expect(Object.fromEntries(sums)).toEqual({ early: 500, late: 21_000 });
  }
  await expect(page.getByText(/Only the/)).toHaveCount(0);
  await project.push('orders', [{ item: 'i1', by0: 'early', n: -600 }]);
  await expect.poll(() => values('Sums')).toEqual(['late,21000', 'early,-100']);
});

test('an update keeps the tooltip, the focus and the choice of series', async ({ page }) => {
  const ping = (...hosts) =>
    project.push(
      'pings',
      hosts.map((host) => ({ host, ts: Date.now() - 120_000 })),
    );
  await ping('a', 'b', 'b');
  await open(page, 'live');
  const pings = panel(page, 'Pings');
  await pings.getByRole('button', { name: 'b', exact: true }).click();
  const tooltip = await hover(pings, 0.98);
  await expect(tooltip.getByRole('definition')).toHaveText(['2']);
  await ping('a', 'a', 'a', 'b');
  await expect(tooltip.getByRole('definition')).toHaveText(['3']);
  await expect(pings.getByRole('button', { name: 'b', exact: true, pressed: true })).toBeFocused();
  await expect.poll(async () => (await shownRows(panel(page, 'Hosts'))).map(String)).toEqual(['a,4', 'b,3']);
});
