import { afterAll, beforeAll } from 'vitest';
import { runDemo } from './server.ts';
import { expect, expectAccessible, panel, shownRows, test } from './visit.ts';

let demo;
beforeAll(async () => {
  demo = await runDemo();
});
afterAll(() => demo?.stop());

test('the demo opens on moving web traffic, and shows its three latencies', async ({ page }) => {
  await page.goto(demo.url);
  const log = panel(page, 'Hits as they arrive');
  await expect(log).toHaveAttribute('data-status', 'live');
  const first = await shownRows(log);
  await expect.poll(() => shownRows(log)).not.toEqual(first);
  for (const region of [log, panel(page, 'Users per category')]) {
    await expect(region.locator('.latency')).toHaveText(/^event [\d.]+ m?s$/);
  }
  await expectAccessible(page);
  await page.getByRole('link', { name: 'History' }).click();
  await expect(panel(page, 'Engagement').locator('.latency')).toHaveText(/^query [\d.]+ m?s$/);
  await page.getByRole('navigation', { name: 'Projects' }).getByRole('link', { name: 'birds' }).click();
  await expect(page).toHaveURL(`${demo.url}birds/`);
});

test('a click on the map finds the birds near it, and a search narrows their history', async ({ page }) => {
  await page.goto(`${demo.url}birds/`);
  const [map, near] = [panel(page, 'Hotspots'), panel(page, 'Near me')];
  await expect(near).toContainText('Click a place');
  await expect(map).toHaveAttribute('data-status', 'live');
  await map.locator('canvas').first().click({ force: true });
  await expect(page).toHaveURL(/lat=40\.7\d+&lon=-73\.9\d+/);
  const areNear = (rows) => rows.length > 0 && rows.every(([, , meters]) => Number(meters) <= 50);
  await expect.poll(async () => areNear(await shownRows(near))).toBe(true);

  await page.getByRole('link', { name: 'History' }).click();
  await page.getByRole('combobox', { name: 'Bird or family' }).fill('warbler');
  await page.keyboard.press('Enter');
  // Today's counts are still growing.
  const past = async () => (await shownRows(panel(page, 'By day'))).slice(1, 6).map(String);
  const answered = async () => {
    const { rows } = await (await fetch(`${demo.url}birds/api/v1/queries/history?bird=warbler&order=-day`)).json();
    return rows.slice(1, 6).map(({ day, sightings, unique_birds }) => [day, sightings, unique_birds].join());
  };
  await expect(async () => expect(await past()).toEqual(await answered())).toPass();
  expect(await past()).toHaveLength(5);
});

test.for(['web', 'birds', 'bikes', 'taxi', 'metrics'])('every panel of %s is drawn', async (name, { page }) => {
  const { dashboards } = await (await fetch(`${demo.url}${name}/api/v1/dashboards`)).json();
  await page.setViewportSize({ width: 1100, height: 2400 });
  await page.goto(`${demo.url}${name}/`);
  for (const { title, panels } of dashboards) {
    await page.getByRole('navigation', { name: 'Pages' }).getByRole('link', { name: title, exact: true }).click();
    for (const { title, type } of panels) {
      // A list of alerts may well be empty, and so may one that waits for a click.
      const status = type === 'table' ? /live|empty|waiting/ : 'live';
      await expect(panel(page, title), title).toHaveAttribute('data-status', status);
    }
    await expect(page.getByRole('alert')).toHaveCount(0);
  }
});
