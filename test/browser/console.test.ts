import { readFileSync } from 'node:fs';
import { beforeAll } from 'vitest';
import { endless } from '../adhoc/site.ts';
import { expect, expectAccessible, hover, panel, screenshots, sharedProject, shownRows, test } from './visit.ts';

const pipeline = `
SET TimeZone = 'Europe/Paris';
CREATE STREAM rides (
  rider VARCHAR, dock_id INTEGER, minutes DOUBLE, fare DOUBLE, lat DOUBLE, lon DOUBLE, ts TIMESTAMPTZ,
  WATERMARK FOR ts AS ts
);
CREATE TABLE "dock notes" ("order" INTEGER PRIMARY KEY, remark VARCHAR);
CREATE VIEW riders AS SELECT rider, count(*) AS trips FROM rides GROUP BY rider;
CREATE QUERY longer(least_minutes DOUBLE) AS SELECT count(*) AS trips FROM rides WHERE minutes > $least_minutes;
`;
const markup = '<img src=x onerror="document.title=1">';
const project = sharedProject({ 'pipeline.sql': pipeline }, '--base-path', '/city/');

beforeAll(async () => {
  const rides = Array.from({ length: 600 }, (_, n) => ({
    rider: ['ana', 'ana', 'ana', 'ben', 'ben', 'cy'][n % 6],
    dock_id: n % 7,
    minutes: 3 + ((n * n) % 41),
    fare: 1.5 + ((n * n) % 41) / 8 + (n % 5) / 4,
    lat: 44 + ((n * 37) % 101) / 18,
    lon: ((n * 53) % 103) / 17,
    ts: Date.UTC(2026, 0, 1) + n * n * 240,
  }));
  await project.push('rides', rides);
  await project.push('dock notes', [
    { order: 1, remark: markup },
    { order: 2, remark: '=1+1' },
  ]);
});

async function open(page, sql = '', more = {}) {
  await page.goto(`${project.url}?${new URLSearchParams({ page: 'sql', ...(sql && { sql }), ...more })}`);
  const [editor, result] = [page.getByRole('textbox', { name: 'SQL' }), panel(page, 'Result')];
  const status = result.locator('header').getByRole('status');
  await editor.waitFor();
  const text = async () => (await editor.locator('.cm-line').allTextContents()).join('\n');
  const write = async (text) => {
    await editor.press('ControlOrMeta+a');
    await page.keyboard.insertText(text);
  };
  const run = async (text) => {
    if (text) await write(text);
    await Promise.all([page.waitForResponse('**/api/v1/sql'), editor.press('Control+Enter')]);
    await expect(result).toHaveAttribute('aria-busy', 'false');
  };
  return { editor, result, status, text, write, run };
}

const linked = (page) => new URL(page.url()).searchParams.get('sql');

async function ask(sql) {
  const response = await fetch(`${project.url}api/v1/sql`, { method: 'POST', body: JSON.stringify({ sql }) });
  return (await response.json()).rows;
}

test('a link fills the editor and runs nothing; Run shows the rows of the API, and Back the query before', async ({
  page,
}) => {
  const asked = [];
  page.on('request', (request) => request.method() === 'POST' && asked.push(request.postDataJSON().sql));
  const sql =
    'SELECT rider, count(*) AS trips, avg(minutes) AS mean -- & #1\nFROM rides\nGROUP BY ALL ORDER BY trips DESC;';
  const { result, status, text, run, write } = await open(page, sql);
  expect(await text()).toBe(sql);
  await expectAccessible(page);
  expect(asked).toEqual([]);

  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await expect(status).toHaveText(/^3 rows in \d/);
  expect(await shownRows(result)).toEqual((await ask(sql)).map((row) => Object.values(row).map(String)));
  await page.getByRole('button', { name: 'Columns of rides', exact: true }).click();
  await expectAccessible(page);
  await screenshots(page, 'console-table');

  await run('SELECT 1 AS one');
  expect([linked(page), await shownRows(result)]).toEqual(['SELECT 1 AS one', [['1']]]);
  await page.goBack();
  await expect.poll(text).toBe(sql);
  await expect(result).toContainText('The SQL has changed since.');
  await write('SELECT 2');
  await expect.poll(() => linked(page)).toBe('SELECT 2');
  await write(`SELECT '${'x'.repeat(7000)}'`);
  await expect(page.getByText('Too long to be kept in the link')).toBeVisible();
  await expect.poll(() => linked(page)).toBe(null);
  expect(asked).toEqual([sql, 'SELECT 1 AS one']);
});

test('completion knows the relations, their columns and the functions', async ({ page }) => {
  const { editor, text, write } = await open(page);
  const labels = page.locator('.cm-completionLabel');
  const complete = async (before, typed, label) => {
    await write(before);
    await editor.pressSequentially(typed);
    await page
      .getByRole('option')
      .filter({ has: page.getByText(label, { exact: true }) })
      .click();
    return text();
  };
  expect(await complete('FROM ', 'do', 'dock notes')).toBe('FROM "dock notes"');
  expect(await complete('FROM "dock notes" SELECT ', 'ord', 'order')).toBe('FROM "dock notes" SELECT "order"');
  expect(await complete('FROM rides r SELECT r', '.mi', 'minutes')).toBe('FROM rides r SELECT r.minutes');
  expect(await complete('FROM freshet', '.rej', 'rejects')).toBe('FROM freshet.rejects');
  expect(await complete('FROM ', 'lon', 'longer')).toBe('FROM longer(least_minutes := least_minutes)');
  expect(await complete('FROM ', 'tum', 'TUMBLE')).toBe('FROM TUMBLE(relation, time, INTERVAL 1 MINUTE)');
  expect(await complete('SELECT ', 'dista', 'distance_m')).toBe('SELECT distance_m(lat1, lon1, lat2, lon2)');

  await write('FROM ');
  await editor.pressSequentially('rides');
  await expect(labels).toHaveText(['rides', 'riders']);
  await expectAccessible(page);
  await editor.press('Enter');
  expect(await text()).toBe('FROM rides\n');

  await write('FROM riders SELECT ');
  await editor.press('Control+Space');
  await expect(labels.filter({ hasText: 'trips' })).toBeVisible();
  await expect(labels.filter({ hasText: 'minutes' })).toHaveCount(0);
  await screenshots(page, 'console-completion');
});

test("the list shows a relation's rows; markup stays text, in the page and in a spreadsheet", async ({ page }) => {
  const { result, status, text, run, write } = await open(page);
  const list = panel(page, 'Relations');
  await list.getByRole('searchbox').fill('remark');
  await expect(list.getByRole('button', { name: /^Columns of/ })).toHaveCount(1);
  await list.getByRole('button', { name: 'dock notes', exact: true }).click();
  await expect(status).toHaveText(/^2 rows/);
  await write('FROM "dock notes" SELECT');
  await list.getByRole('button', { name: 'remark' }).click();
  await page.keyboard.insertText(' ORDER BY 1');
  await run();
  expect(await shownRows(result)).toEqual([[markup], ['=1+1']]);
  await expect(result.locator('img')).toHaveCount(0);
  const [download] = await Promise.all([page.waitForEvent('download'), result.getByLabel('Download as CSV').click()]);
  expect(readFileSync(await download.path(), 'utf8')).toMatch(/^\ufeff?remark\r?\n"<img.*\r?\n"?'=1\+1/);

  await list.getByRole('searchbox').fill('');
  await list.getByRole('button', { name: 'longer(least_minutes)' }).click();
  await page.keyboard.insertText('40');
  expect(await text()).toContain('longer(least_minutes := 40)');
  await run();
  expect(await shownRows(result)).toEqual([[String((await project.read('queries/longer?least_minutes=40'))[0].trips)]]);

  await run('FROM range(10001)');
  await expect(status).toHaveText(/^The first 10,000 rows/);
  await result.getByRole('button', { name: 'Load up to 100,000' }).click();
  await expect(status).toHaveText(/^10,001 rows/);
});

test('a mistake is marked at its place, and a query can be cancelled', async ({ page, problems }) => {
  const { editor, result, status, text, run, write } = await open(page);
  const mark = editor.locator('.cm-mistake');
  await run("SELECT '🚲 é' AS bike,\n  minuts\nFROM rides");
  await expect(result.getByRole('alert')).toContainText(/unknown column "minuts".*did you mean "minutes"/);
  await expect(mark).toHaveText('minuts');
  await expectAccessible(page);
  await screenshots(page, 'console-mistake');
  await result.getByRole('button', { name: 'Line 2, column 3' }).click();
  await page.keyboard.insertText('minutes');
  await expect(mark).toHaveCount(0);
  expect(await text()).toContain('\n  minutes\n');

  await run('FROM rides WHERE ');
  await expect(mark).toHaveCount(1);
  await run("FROM read_text('pipeline.sql')");
  await expect(result.getByRole('alert')).toContainText('read_text() cannot be read here');
  expect(problems.splice(0)).toEqual(Array(3).fill(expect.stringContaining('status of 400')));

  await write(`SELECT ${endless}`);
  await editor.press('Meta+Enter');
  await expect(status).toHaveText('Running…');
  await Promise.all([page.waitForEvent('requestfailed'), page.getByRole('button', { name: 'Cancel' }).click()]);
  await expect(status).toHaveText(/^Cancelled after/);
  await run('FROM rides WHERE false');
  await expect(status).toHaveText(/^0 rows/);
});

test('a result gets a fitting chart, which can be changed', async ({ page }) => {
  const hourly = 'SELECT window_start, rider, count(*) AS trips\nFROM TUMBLE(rides, ts, INTERVAL 1 HOUR)\nGROUP BY ALL';
  const { result, run } = await open(page, hourly);
  const [type, role] = [
    result.getByRole('combobox', { name: 'Type' }),
    (name) => result.getByRole('combobox', { name, exact: true }),
  ];
  await run();
  await result.getByRole('button', { name: 'Chart' }).click();
  await expect(type).toHaveValue('area');
  const [first] = await ask(`${hourly} ORDER BY window_start DESC, rider`);
  await expect(await hover(result, 0.99)).toContainText(new RegExp(`ana\\s*${first.trips}(?!\\d)`));
  await expectAccessible(page);
  await screenshots(page, 'console-area');

  for (const [sql, best] of [
    ['FROM riders', 'ranking'],
    ['SELECT hour(ts) AS h, avg(fare) AS fare FROM rides GROUP BY ALL', 'bars'],
    ['SELECT count(*), avg(minutes) FROM rides', 'number'],
    ['SELECT minutes FROM rides', 'histogram'],
    ['SELECT geohash(lat, lon, 3) AS cell, count(*) FROM rides GROUP BY ALL', 'map'],
    ['SELECT minutes, fare, rider FROM rides', 'scatter'],
  ]) {
    await run(sql);
    await expect(type, sql).toHaveValue(best);
    await expect(result.locator('.content > *').first()).toBeVisible();
    if (best === 'map') await expect(result.getByRole('button', { name: 'Zoom in' })).toBeVisible();
    await expect(result.getByRole('alert').or(result.getByRole('button', { name: 'Street map' }))).toHaveCount(0);
    if (best === 'ranking') await expect(result.locator('.content')).toContainText(/ana\s*300\s*ben\s*200\s*cy\s*100/);
    await screenshots(page, `console-${best}`);
  }
  await type.selectOption('histogram');
  await role('x').selectOption('fare');
  await page.reload();
  await run();
  await expect(type).toHaveValue('histogram');
  await expect(role('x')).toHaveValue('fare');
  await run('SELECT rider FROM rides');
  await expect(result).toContainText('A chart needs a column of numbers');
});
