import { pipeline, sale, shownNumbers } from './shop.ts';
import { expect, expectAccessible, panel, screenshots, sharedProject, shownRows, test } from './visit.ts';

const dashboard = (...more) => ['panels:', '{ type: table, from: items }', ...more].join('\n  - ');
const project = sharedProject({ 'pipeline.sql': pipeline, 'dashboards/main.yaml': dashboard() });

test('a panel is loading until its rows come, and then says that there are none', async ({ page }) => {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.routeWebSocket(/live$/, (socket) => {
    socket.connectToServer().onMessage((message) => released.then(() => socket.send(message)));
  });
  await page.goto(project.url);
  await expect(panel(page, 'Items').getByText('Loading…')).toBeVisible();
  release();
  await expect(panel(page, 'Items').getByText('No rows yet')).toBeVisible();
});

test('a stream that has rejected every row says why, until it accepts one', async ({ page }) => {
  await page.goto(project.url);
  await project.push('sales', [{ ts: 'teatime' }]);
  await expect(page.getByRole('alert')).toContainText(/sales has rejected every row.*"ts".*teatime/);
  await project.push('sales', [sale('12:00:00', '12')]);
  await expect(page.getByRole('alert')).toHaveCount(0);
});

test('the page goes stale when the server dies, and catches up when it is back', async ({ page, problems }) => {
  await project.push('sales', [sale('12:00:01', '7')]);
  await page.goto(project.url);
  await expect.poll(() => shownRows(panel(page, 'Items'))).toContainEqual(['7', '1', '100']);

  await project.stop('SIGKILL');
  await expect(page.getByRole('status')).toHaveText('Reconnecting');
  await expect(panel(page, 'Items')).toContainText('Stale');
  expect(await shownRows(panel(page, 'Items'))).toContainEqual(['7', '1', '100']);
  await screenshots(page, 'stale');

  project.write('dashboards/main.yaml', dashboard('{ type: number, title: Added meanwhile, from: total }'));
  await project.start();
  await project.push('sales', [sale('12:00:02', '7')]);
  await expect(page.getByRole('status')).toHaveText('Live');
  await expect.poll(() => shownRows(panel(page, 'Items'))).toContainEqual(['7', '2', '200']);
  await expect(panel(page, 'Added meanwhile')).toBeVisible();
  await expect(page.getByText('Stale')).toHaveCount(0);
  // The browser itself reports each connection that fails.
  expect(problems.splice(0).filter((text) => !/net::ERR_|WebSocket connection/.test(text))).toEqual([]);
});

test('an edit shows its mistakes, then its new panel, which fails alone', async ({ page }) => {
  await project.push('sales', [sale('12:00:03', '99')]);
  await page.goto(project.url);
  const sorter = panel(page, 'Items').getByRole('button', { name: 'Sales' });
  await sorter.click();
  project.write('dashboards/main.yaml', dashboard('{ type: number, from: codes }'));
  await expect(page.getByRole('alert')).toContainText(/has mistakes.*main\.yaml:3.*codes/s);
  await expectAccessible(page);
  await screenshots(page, 'mistakes');

  project.write('pipeline.sql', `${pipeline} CREATE VIEW codes AS SELECT max(item::INTEGER) AS top_code FROM sales;`);
  await expect.poll(() => shownNumbers(panel(page, 'Codes'))).toEqual(['99']);
  await expect(page.getByRole('alert')).toHaveCount(0);
  await expect(sorter).toBeFocused();

  await project.push('sales', [sale('12:00:04', 'tea')]);
  await expect(panel(page, 'Codes').getByRole('alert')).toContainText('tea');
  await expect.poll(() => shownRows(panel(page, 'Items'))).toContainEqual(['tea', '1', '100']);
  await screenshots(page, 'failed');
});
