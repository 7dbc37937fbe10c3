import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll } from 'vitest';
import { type Served, serveProject } from './server.ts';
import { expect, expectAccessible, panel, screenshots, shownRows, test } from './visit.ts';

const markup = '<img src=x onerror=alert(1)>';
const oddName = 'Odd ones';

const pipeline = (port, more = '') => `
CREATE STREAM orders (
  id INTEGER NOT NULL, shop VARCHAR, amount DOUBLE CHECK (amount > 0), ts TIMESTAMPTZ DEFAULT now(),
  WATERMARK FOR ts AS ts - INTERVAL 2 SECOND
);
CREATE TABLE shops (shop VARCHAR PRIMARY KEY, city VARCHAR) WITH (connector = 'file', path = 'shops.csv');
CREATE STREAM "${oddName}" (n INTEGER);
CREATE VIEW totals AS SELECT shop, sum(amount) AS revenue FROM orders WHERE shop <> '${markup}' GROUP BY shop;
CREATE VIEW cities AS SELECT city, revenue FROM totals JOIN shops USING (shop);
CREATE VIEW numbered AS SELECT shop::INTEGER AS number FROM orders;
CREATE QUERY of_city(city VARCHAR) AS FROM cities WHERE city = $city;
CREATE SINK hook FROM totals WITH (connector = 'webhook', url = 'http://127.0.0.1:${port}/');
${more}`;

const refusing = createServer((request, response) =>
  request.resume().on('end', () => response.writeHead(400).end(markup)),
);
let project: Served;

beforeAll(async () => {
  await once(refusing.listen(0, '127.0.0.1'), 'listening');
  project = await serveProject({
    'pipeline.sql': pipeline(refusing.address().port),
    'shops.csv': 'shop,city\nnorth,Oslo\nsouth,Rome\n',
  });
  await project.push('orders', [
    ...[1, 2, 3, 4].map((id) => ({ id, shop: id % 2 ? 'north' : 'south', amount: id * 10 })),
    ...['ten', 'eleven', markup].map((amount) => ({ id: 5, amount })),
    ...[-1, -2].map((amount) => ({ id: 6, amount })),
  ]);
  await project.push(encodeURIComponent(oddName), [{ n: 1 }, { n: 'eleven' }]);
  // A view that no one reads meets its fault only in its next idle refresh.
  await expect(project.read('views/numbered')).rejects.toThrow('failed');
});

afterAll(async () => {
  await project?.close();
  refusing.close();
});

const card = (page, id) => page.locator(`[data-part="${id}"]`);
const exact = (within) => within.locator('data').evaluateAll((all) => all.map(({ value }) => value));
const fact = (details, label) => details.locator(`dt:text-is("${label}") + dd`);
const places = (page) =>
  page.locator('[data-part]').evaluateAll((all) => all.map((one) => JSON.stringify(one.getBoundingClientRect())));

test('the pipeline shows each part with its last sample, and stays put while they change', async ({ page }) => {
  await page.goto(`${project.url}?page=pipeline`);
  await expect(page.locator('[data-part]')).toHaveCount(11);
  await expect(page.locator('.flow')).toHaveCount(9);
  await expect(card(page, 'source:shops')).toContainText('file');
  await expect(page.locator('[data-kind="stream"]').last()).toContainText(oddName);
  await expect(card(page, 'stream:orders')).toContainText('5 rejected');
  await expect(card(page, 'view:numbered')).toHaveAttribute('data-state', 'failed');

  await card(page, 'view:totals').focus();
  const before = await places(page);
  await project.push('orders', [{ id: 7, shop: 'north', amount: 1 }]);
  await expect(async () => {
    await project.push('orders', [{ id: 7, shop: 'north', amount: 1 }]);
    const [last] = await project.read('views/freshet.metrics?where.name=orders&order=-ts&limit=1');
    expect(last.rows_per_second).toBeGreaterThan(0);
    const shown = [last.watermark_lag_ms, last.rows_per_second, last.lag_ms].map(String);
    expect(await exact(card(page, 'stream:orders'))).toEqual(shown);
  }).toPass();
  expect(await places(page)).toEqual(before);
  await expect(card(page, 'view:totals')).toBeFocused();
  await expectAccessible(page);
  await screenshots(page, 'pipeline');
});

test('a click on a part opens its details, which lead on', async ({ page }) => {
  const { relations } = await (await fetch(`${project.url}api/v1/project`)).json();
  const [totals, numbered] = ['totals', 'numbered'].map((name) => relations.find((one) => one.name === name));
  await page.goto(`${project.url}?page=pipeline`);
  await card(page, 'view:numbered').click();
  await expect(panel(page, 'numbered').locator('.failure')).toHaveText(numbered.error);

  await card(page, 'view:totals').click();
  const details = panel(page, 'totals');
  await expect(details.locator('pre')).toHaveText(totals.sql);
  await expect(fact(details, 'Maintained')).toHaveText(totals.upkeep.stages.join(' '));
  await expect(fact(details, 'revenue')).toHaveText('DOUBLE');
  await expect(panel(details, 'Rows written per second')).toHaveAttribute('data-status', 'live');
  await expect(page.locator('main img')).toHaveCount(0);
  await expectAccessible(page);
  await screenshots(page, 'pipeline-view');

  await fact(details, 'Reads').getByRole('button', { name: 'orders' }).click();
  await page.reload();
  await fact(panel(page, 'orders'), 'Rejected').getByRole('link', { name: '5' }).click();
  await expect(panel(page, 'Reasons').getByRole('listitem')).toHaveCount(2);
});

test('a graph that was dragged stays where it is through an edit, and a phone gets a list', async ({ page }) => {
  await page.goto(`${project.url}?page=pipeline`);
  const view = page.locator('.react-flow__viewport');
  await expect(page.locator('.flow')).not.toHaveCount(0);
  await expect(page.getByRole('button', { name: 'Fit' })).toHaveCount(0);
  const fitted = await view.getAttribute('style');
  const { x, y } = await panel(page, 'Pipeline').boundingBox();
  await page.mouse.move(x + 5, y + 5);
  await page.mouse.down();
  await page.mouse.move(x + 60, y + 30, { steps: 4 });
  await page.mouse.up();
  await expect(view).not.toHaveAttribute('style', fitted);
  const dragged = await view.getAttribute('style');
  project.write('pipeline.sql', pipeline(refusing.address().port, 'CREATE VIEW faults AS FROM freshet.rejects;'));
  await expect(card(page, 'stream:freshet.rejects')).toBeVisible();
  await expect(view).toHaveAttribute('style', dragged);
  await page.getByRole('button', { name: 'Fit' }).click();
  await expect(view).not.toHaveAttribute('style', dragged);

  await page.setViewportSize({ width: 360, height: 740 });
  await expect(page.locator('.pipeline-list [data-part]')).toHaveCount(13);
  await card(page, 'sink:hook').click();
  await expect(fact(panel(page, 'hook'), 'Reads')).toHaveText('totals');
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test('the rejects are grouped by reason, and a click or a search narrows their rows', async ({ page }) => {
  await page.goto(`${project.url}?page=rejects`);
  const reasons = panel(page, 'Reasons').getByRole('listitem');
  const groups = () =>
    reasons.evaluateAll((all) =>
      all.map((one) => [...one.querySelectorAll('span')].slice(0, 3).map((part) => part.textContent)),
    );
  const raws = async () => (await shownRows(panel(page, 'Rows'))).map((row) => row[1]);
  await expect.poll(groups).toEqual([
    ['3', 'orders', 'column "amount": … is not a valid DOUBLE'],
    ['2', 'orders', expect.stringMatching(/^CHECK .* fails: column "amount" is …$/)],
    ['1', oddName, 'column "n": … is not a valid INTEGER'],
  ]);
  const all = await project.read('views/freshet.rejects?order=-_id');
  await expect.poll(raws).toEqual(all.map(({ raw }) => raw));

  await reasons.last().click();
  await expect.poll(raws).toEqual(['{"n":"eleven"}']);
  await expect(page.locator('.advice code')).toHaveText("freshet retry 'Odd ones'");
  await reasons.first().click();
  await expect.poll(raws).toEqual([markup, 'eleven', 'ten'].map((amount) => JSON.stringify({ id: 5, amount })));
  await expect(page.locator('.advice code')).toHaveText('freshet retry orders');
  await project.push('orders', [{ id: 8, amount: 'twelve' }]);
  await expect(reasons.first().locator('.cause-count')).toHaveText('4');
  await expect(reasons.first().getByRole('button')).toBeFocused();
  await expect(page.locator('main img')).toHaveCount(0);
  await expectAccessible(page);
  await screenshots(page, 'rejects');

  await reasons.first().click();
  await page.getByRole('combobox', { name: 'Search' }).fill('eleven');
  await page.keyboard.press('Enter');
  await expect.poll(raws).toEqual(['{"n":"eleven"}', '{"id":5,"amount":"eleven"}']);
  await expect(reasons.locator('.cause-count')).toHaveText(['1', '1']);
});

test('the rows that a sink had refused are a click away', async ({ page }) => {
  await page.goto(`${project.url}?page=rejects`);
  await page.getByRole('button', { name: 'Sinks' }).click();
  await expect(panel(page, 'Reasons').locator('.cause-text')).toHaveText('the webhook answered 400: …');
  const refused = await project.read('views/freshet.sink_rejects?order=-_id');
  await expect(panel(page, 'Reasons').locator('.cause-count')).toHaveText(String(refused.length));
  await expect(panel(page, 'Rows')).toContainText(`answered 400: ${markup}`);
});
