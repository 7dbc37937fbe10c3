import { afterAll, beforeAll } from 'vitest';
import { detailsOf } from './map-view.ts';
import { runDemo } from './server.ts';
import { expect, expectAccessible, panel, shownRows, test } from './visit.ts';

let demo;
beforeAll(async () => {
  demo = await runDemo();
});
afterAll(() => demo?.stop());

const read = async (name, path) => (await (await fetch(`${demo.url}${name}/api/v1/${path}`)).json()).rows;

/** Expects a table to start with these columns of the API's first row. Both are moving, so both are read again. */
function expectTopRow(region, name, path, columns) {
  return expect(async () => {
    const [row] = await read(name, path);
    expect((await shownRows(region))[0]).toEqual(columns.map((column) => String(row[column])));
  }).toPass({ intervals: [200] });
}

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
    const rows = await read('birds', 'queries/history?bird=warbler&order=-day');
    return rows.slice(1, 6).map(({ day, sightings, unique_birds }) => [day, sightings, unique_birds].join());
  };
  await expect(async () => expect(await past()).toEqual(await answered())).toPass();
  expect(await past()).toHaveLength(5);
});

test('a station on the map has its details, and a click shows its day', async ({ page }) => {
  await page.goto(`${demo.url}bikes/?station=55`);
  const map = panel(page, 'Bikes available');
  await expect(map.locator('caption')).toHaveText('125 points');
  await map.locator('canvas').press('Enter');
  await expect(page).toHaveURL(/station=(?!55$)\d+$/);
  const station = new URL(page.url()).searchParams.get('station');
  const path = `views/availability?where.station_id=${station}`;
  const [{ name, address }] = await read('bikes', path);
  await expect.poll(async () => (await detailsOf(page)).slice(0, 2)).toEqual([name, address]);
  await expectTopRow(panel(page, 'Station'), 'bikes', path, ['name', 'address', 'bikes', 'docks']);
  const day = panel(page, "The station's day");
  await day.getByRole('button', { name: 'Show values' }).click();
  await expect(async () => {
    const [{ bikes, docks }] = await read('bikes', `queries/station_day?station=${station}&order=-ts`);
    expect((await shownRows(day))[0].slice(1, 3)).toEqual([bikes, docks].map(String));
  }).toPass();
});

test("a click on a month shows its routes, and one on a job's run its final counts", async ({ page }) => {
  await page.goto(`${demo.url}taxi/?page=lake`);
  await panel(page, 'ride_per_month').getByText('2015-03').click();
  const columns = ['rank', 'pickup_cell', 'dropoff_cell', 'rides', 'average_fare', 'total_fare'];
  const path = `views/taxi_ride_local_ranking?where.pickup_year_month=2015-03&order=rank,-total_fare`;
  await expectTopRow(panel(page, 'taxi_ride_local_ranking'), 'taxi', path, columns);

  await page.goto(`${demo.url}metrics/`);
  const { uuid, foo, nonfoo } = (await read('metrics', 'queries/runs?order=-last_report'))[2];
  await panel(page, 'Final counts per run').getByText(uuid).click();
  const finals = async () =>
    (await shownRows(panel(page, 'Final value of every metric'))).map(([, name, value]) => `${name} ${value}`);
  await expect.poll(finals).toHaveLength(4);
  expect((await finals()).slice(0, 2)).toEqual([`MetricsPipeline.foo ${foo}`, `MetricsPipeline.nonfoo ${nonfoo}`]);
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
