import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Traffic } from '../../examples/web/simulator/traffic.ts';
import { runExample } from './server.ts';
import { expect, hover, panel, shownNumbers, shownRows, test } from './visit.ts';

test('the simulated shop fills every panel, and its charts move', async ({ page, problems, folder }) => {
  const server = await runExample(folder);
  onTestFinished(() => server.stop());
  await page.goto(server.url);
  await expect(page.getByRole('status')).toHaveText('Live');
  await expect(page.locator('.panel[data-status="live"]')).toHaveCount(10);

  const chart = panel(page, 'Hits per category');
  await expect(chart.getByRole('listitem')).toContainText(['/condo', '/flood', '/vehicle']);
  const picture = () =>
    chart
      .locator('canvas')
      .first()
      .evaluate((canvas) => canvas.toDataURL());
  for (const look of [picture, picture, () => shownNumbers(panel(page, 'Totals'))]) {
    const before = await look();
    await expect.poll(look).not.toEqual(before);
  }

  await page.setViewportSize({ width: 360, height: 740 });
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  expect(problems).toEqual([]);

  await page.close();
  expect(await server.stop()).toBe(0);
  await expect(fetch(server.url)).rejects.toThrow();
});

test("a log's page equals the API, and follows the file", async ({ page, problems, folder }) => {
  const log = join(folder, 'access.log');
  const lines = new Traffic(7, Date.parse('2024-03-01T10:50Z')).until(Date.parse('2024-03-01T11:10Z'));
  const count = lines.split('\n').length - 1;
  writeFileSync(log, lines);
  const server = await runExample(folder, { INIT_CWD: folder, ACCESS_LOG: 'access.log' });
  onTestFinished(() => server.stop());
  const read = async (view) => (await (await fetch(new URL(`api/v1/views/${view}`, server.url))).json()).rows;
  const texts = (row) => Object.values(row).map(String);

  await page.goto(server.url);
  const totals = panel(page, 'Totals');
  await expect(totals.getByRole('definition').first()).toHaveText(count.toLocaleString('en-US'));
  // The last digits of an average depend on the order of the sum.
  const rounded = (values) => values.map((value) => Number(value).toPrecision(10));
  for (const title of ['Totals', 'Engagement']) {
    const [row] = await read(title.toLowerCase());
    await expect.poll(async () => rounded(await shownNumbers(panel(page, title)))).toEqual(rounded(texts(row)));
  }
  for (const [title, view, label] of [
    ['Hits per status', 'hits_per_status', 'status'],
    ['Hits per path', 'hits_per_path', 'path'],
  ]) {
    const rows = (await read(view)).sort((a, b) => b.hits - a.hits || (a[label] < b[label] ? -1 : 1));
    await expect.poll(() => shownRows(panel(page, title))).toEqual(rows.slice(0, 10).map(texts));
  }
  const lastHour = (await read('hits_per_hour')).find((row) => row.window_start === '2024-03-01T11:00:00.000Z');
  await expect(await hover(panel(page, 'Hits per hour'), 0.96)).toHaveText(
    `Mar 1, 2024, 11:00 – 12:00Hits${lastHour.hits.toLocaleString('en-US')}`,
  );

  appendFileSync(log, 'not a log line\n203.0.113.9 - - [01/Mar/2024:11:10:01 +0000] "GET /new HTTP/1.1" 418 5\n');
  await expect
    .poll(async () => (await shownRows(panel(page, 'Latest hits')))[0])
    .toEqual(['2024-03-01T11:10:01.000Z', '203.0.113.9', 'GET', '/new', '418', '5', 'null']);
  await expect(totals.getByRole('definition').first()).toHaveText((count + 1).toLocaleString('en-US'));
  await expect(page.getByRole('banner')).toContainText(`${(count + 1).toLocaleString('en-US')} rows1 rejected`);
  expect(problems).toEqual([]);
});
