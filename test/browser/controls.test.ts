import { beforeAll } from 'vitest';
import { asCells, pipeline, sale, shownNumbers } from './shop.ts';
import { expect, expectAccessible, panel, screenshots, sharedProject, shownRows, test } from './visit.ts';

const markup = '<img src=x onerror=alert(1)><b>&"tea"</b>';
const project = sharedProject(
  {
    'pipeline.sql': `${pipeline}
      CREATE VIEW minutes AS SELECT window_start, window_end, count(*) AS sales, avg(cents) AS avg_cents
      FROM TUMBLE(sales, ts, INTERVAL 1 MINUTE) GROUP BY ALL;`,
    'dashboards/shop.yaml': `
title: Shop
description: What sells where.
position: 1
controls:
  time: { type: time, default: 15m }
  shop: { type: select, from: sales, column: shop }
  find: { type: search, from: sales, column: item, label: Find an item }
  item: { type: value }
panels:
  - { type: number, title: Minute, from: minutes, values: [sales, avg_cents] }
  - { type: table, title: Sales, from: sales, columns: [ts, item], where: { shop: $shop, item: $find }, order: ts, width: 4, height: 2 }
  - { type: table, title: Items, from: items, click: { item: item }, width: 4, height: 2 }
  - { type: table, title: Shops, from: shops_of, width: 4, height: 2 }
  - { type: line, title: Chart, from: minutes, y: sales, height: 2 }`,
    'dashboards/totals.yaml': 'title: Totals\nposition: 2\npanels: [{ type: number, title: Total, from: total }]',
  },
  '--base-path',
  '/a/shop/',
);

beforeAll(() =>
  project.push('sales', [
    sale('11:00:00', 'jam'),
    sale('12:00:00', 'green tea', 'south'),
    sale('12:00:10', 'green tea'),
    sale('12:05:00', markup, 'south', 250),
    sale('12:10:00', 'green tea', 'south', 300),
  ]),
);

const sold = async (page) => (await shownRows(panel(page, 'Sales'))).map(([, item]) => item);
const recent = ['green tea', 'green tea', markup, 'green tea'];
const query = (page) => Object.fromEntries(new URL(page.url()).searchParams);

test("under a sub-path, values are the API's, markup stays text, and times are in the project's zone", async ({
  page,
}) => {
  const response = await page.goto(project.url);
  expect(page.url()).toMatch(/\/a\/shop\/$/);
  expect(response.headers()['content-security-policy']).not.toContain('unsafe');
  await expect
    .poll(() => shownRows(panel(page, 'Items')))
    .toEqual(asCells(await project.read('views/items?order=item')));
  await expect.poll(() => shownNumbers(panel(page, 'Minute'))).toEqual(['1', '300']);
  await expect(panel(page, 'Minute')).toContainText('↑ 200.0%');
  await expect(panel(page, 'Sales')).toContainText('2024-07-01 08:00:10');
  await panel(page, 'Items').getByText(markup).click();
  await expect(page.locator('.chip')).toContainText(markup);
  await expect(page.locator('main img, main b')).toHaveCount(0);
  await page.getByRole('button', { name: 'Last 15 minutes' }).click();
  await expectAccessible(page);
  await screenshots(page, 'controls');
});

test('the header leads between dashboards, and Back returns', async ({ page }) => {
  await page.goto(`${project.url}?shop=south`);
  await page.getByRole('link', { name: 'Totals' }).click();
  await expect.poll(() => shownNumbers(panel(page, 'Total'))).toEqual(['5', 'jam']);
  await expect(page).toHaveTitle(/^Totals · /);
  await page.goBack();
  await expect(page.getByRole('link', { name: 'Shop' })).toHaveAttribute('aria-current', 'page');
  await expect(page.getByRole('combobox', { name: 'Shop' })).toHaveValue('south');
  await page.goto(`${project.url}?page=gone`);
  await expect(page.getByRole('main')).toContainText('There is no dashboard “gone”');
});

test('a select and a click live in the URL, through a reload, Back and Forward', async ({ page }) => {
  await page.goto(project.url);
  await expect(panel(page, 'Shops')).toContainText('Click in “Items” to set Item');
  await page.getByRole('combobox', { name: 'Shop' }).selectOption('north');
  await panel(page, 'Items').getByText('green tea').click();
  expect(query(page)).toEqual({ shop: 'north', item: 'green tea' });

  await page.reload();
  const shops = asCells(await project.read('queries/shops_of?item=green tea'));
  await expect.poll(() => shownRows(panel(page, 'Shops'))).toEqual(shops);
  await expect.poll(() => sold(page)).toEqual(['green tea']);
  await expect(panel(page, 'Items').getByRole('row', { selected: true })).toContainText('green tea');
  await page.goBack();
  await expect(panel(page, 'Shops')).toContainText('to set Item');
  await page.goForward();
  await page.getByRole('button', { name: 'Clear Item' }).click();
  expect(query(page)).toEqual({ shop: 'north' });

  await panel(page, 'Items').getByRole('grid').focus();
  for (const key of ['End', 'Enter']) await page.keyboard.press(key);
  await expect.poll(() => shownRows(panel(page, 'Shops'))).toEqual([['north', '1']]);
});

test('a search box suggests, and works by keyboard and by mouse', async ({ page }) => {
  await page.goto(project.url);
  const box = page.getByRole('combobox', { name: 'Find an item' });
  const suggestions = page.getByRole('listbox').getByRole('option');
  await box.fill('TEA');
  await expect(suggestions).toHaveText(['green tea', markup]);
  await box.press('ArrowUp');
  await expect(suggestions.last()).toHaveAttribute('id', await box.getAttribute('aria-activedescendant'));
  await expectAccessible(page);
  await screenshots(page, 'suggestions');
  await box.press('Enter');
  await expect.poll(() => sold(page)).toEqual([markup]);

  await box.fill('n t');
  await expect(suggestions).toHaveText(['green tea']);
  await suggestions.click();
  await expect.poll(() => sold(page)).toEqual(['green tea', 'green tea', 'green tea']);
  await page.goBack();
  await expect(box).toHaveValue(markup);
  await box.fill('coffee');
  await box.press('Enter');
  await expect(panel(page, 'Sales')).toContainText('No rows match in this range');
  await box.clear();
  await expect.poll(() => sold(page)).toEqual(recent);
});

test("a time range is live or past, in the project's zone, and a drag zooms", async ({ page }) => {
  await page.goto(`${project.url}?time=nonsense`);
  const button = (name) => page.getByRole('button', { name });
  await expect.poll(() => sold(page)).toEqual(recent);
  await button('Last 15 minutes').click();
  await button('Last 6 hours').click();
  await expect.poll(() => sold(page)).toEqual(['jam', ...recent]);

  await button('Last 6 hours').click();
  await page.getByLabel('From', { exact: true }).fill('2024-07-01T08:04');
  await page.getByLabel('To', { exact: true }).fill('2024-07-01T08:03');
  await expect(page.getByRole('alert')).toHaveText('The range must end after it starts.');
  await page.getByLabel('To', { exact: true }).fill('2024-07-01T08:08');
  await button('Apply').click();
  expect(query(page)).toEqual({ time: '2024-07-01T12:04:00Z/2024-07-01T12:08:00Z' });
  await expect.poll(() => sold(page)).toEqual([markup]);
  // Nothing was sold in the range's last minutes.
  await expect.poll(() => shownNumbers(panel(page, 'Minute'))).toEqual(['0', 'null']);
  await button('Earlier').click();
  await expect.poll(() => sold(page)).toEqual(['green tea', 'green tea']);
  await button('Back to live').click();
  expect(query(page)).toEqual({ time: '6h' });

  await page.goto(project.url);
  await expect(panel(page, 'Chart')).toHaveAttribute('data-status', 'live');
  const { x, y, width, height } = await panel(page, 'Chart').locator('canvas').first().boundingBox();
  await page.mouse.move(x + width * 0.55, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.8, y + height / 2, { steps: 4 });
  await page.mouse.up();
  await expect.poll(() => sold(page)).toEqual([markup]);
  await expect(button('Back to live')).toBeVisible();
});
