import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { runProject } from './server.ts';
import { expect, hover, panel, shownNumbers, shownRows, test } from './visit.ts';

const pipeline = `
SET TimeZone = 'America/New_York';
CREATE STREAM sales (ts TIMESTAMPTZ, item VARCHAR, WATERMARK FOR ts AS ts - INTERVAL 1 SECOND);
CREATE VIEW total AS SELECT count(*) AS sales, max(item) AS last_item FROM sales;
CREATE VIEW recent AS FROM sales;
CREATE VIEW items AS SELECT item, count(*) AS sales FROM sales GROUP BY item;
CREATE VIEW minutes AS
SELECT window_start, window_end, item, count(*) AS sales FROM TUMBLE(sales, ts, INTERVAL 1 MINUTE) GROUP BY ALL;
`;

async function open(page, folder, more = '') {
  const edit = (sql) => writeFileSync(join(folder, 'pipeline.sql'), pipeline + sql);
  edit(more);
  const server = await runProject(folder);
  onTestFinished(() => server.stop());
  const sell = async (time, ...items) => {
    const response = await fetch(new URL('api/v1/streams/sales', server.url), {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(items.map((item) => ({ ts: `2024-07-01T${time}Z`, item }))),
    });
    expect(await response.json()).toMatchObject({ accepted: items.length });
  };
  const response = await page.goto(server.url);
  return { server, edit, sell, response };
}

test("markup in a row stays text, and times are in the project's zone", async ({ page, problems, folder }) => {
  const { sell, response } = await open(page, folder);
  expect(response.headers()['content-security-policy']).not.toContain('unsafe');
  await expect(panel(page, 'Items')).toContainText('No rows yet');

  const markup = '<img src=x onerror=alert(1)><b>{a|b}</b>';
  await sell('02:00:05', markup);
  for (const title of ['Total', 'Recent', 'Items', 'Minutes']) await expect(panel(page, title)).toContainText(markup);
  await expect(panel(page, 'Recent')).toContainText('2024-06-30 22:00:05');
  await expect(await hover(panel(page, 'Minutes'), 0.96)).toHaveText(`Jun 30, 2024, 22:00 – 22:01${markup}1`);
  await expect(page.locator('main img, main b')).toHaveCount(0);
  expect(problems).toEqual([]);
});

test('a top-N shows its newest window, and a query gets a panel', async ({ page, problems, folder }) => {
  const { sell } = await open(
    page,
    folder,
    `CREATE VIEW best AS FROM minutes QUALIFY row_number() OVER (PARTITION BY window_end ORDER BY sales DESC, item) <= 2;
     CREATE QUERY popular(least BIGINT DEFAULT 2) AS FROM items WHERE sales >= $least ORDER BY item;
     CREATE QUERY latest() AS FROM LAST_WINDOW(minutes);
     CREATE QUERY one(name VARCHAR) AS FROM items WHERE item = $name;`,
  );
  await sell('12:00:00', 'tea', 'tea', 'tea');
  await sell('12:01:00', 'jam', 'oil', 'oil', 'rye');
  await expect.poll(async () => (await shownRows(panel(page, 'Best'))).join(' ')).toBe('oil,2 jam,1');
  await expect(panel(page, 'Best')).toContainText('08:01 – 08:02');
  await expect.poll(async () => (await shownRows(panel(page, 'Popular'))).join(' ')).toBe('tea,3 oil,2');
  await sell('12:02:05', 'tea');
  await expect.poll(async () => (await shownRows(panel(page, 'Latest')))[0]).toEqual(['oil', '2']);
  await expect(panel(page, 'One')).toHaveCount(0);
  expect(problems).toEqual([]);
});

test('the page goes stale when the server dies, and heals when it is back', async ({ page, problems, folder }) => {
  const { server, sell } = await open(page, folder);
  await sell('12:00:00', 'tea');
  await expect.poll(() => shownRows(panel(page, 'Items'))).toEqual([['tea', '1']]);

  await server.stop('SIGKILL');
  await expect(page.getByRole('status')).toHaveText('Reconnecting');
  await expect(panel(page, 'Items')).toContainText('Stale');
  expect(await shownRows(panel(page, 'Items'))).toEqual([['tea', '1']]);

  const again = await runProject(folder, new URL(server.url).port);
  onTestFinished(() => again.stop());
  await sell('12:00:01', 'tea');
  await expect(page.getByRole('status')).toHaveText('Live');
  await expect.poll(() => shownRows(panel(page, 'Items'))).toEqual([['tea', '2']]);
  await expect(page.getByText('Stale')).toHaveCount(0);
  // The browser itself reports each connection that fails.
  expect(problems.filter((text) => !/net::ERR_|WebSocket connection/.test(text))).toEqual([]);
});

test('an edit shows its mistakes, then its new view, which fails alone', async ({ page, problems, folder }) => {
  const { edit, sell } = await open(page, folder);
  await sell('12:00:00', '12');
  edit('CREATE VIEW codes AS SELECT sum(itme::INTEGER) AS code_sum FROM sales;');
  await expect(page.getByRole('alert')).toContainText('itme');

  edit('CREATE VIEW codes AS SELECT sum(item::INTEGER) AS code_sum FROM sales;');
  await expect.poll(() => shownNumbers(panel(page, 'Codes'))).toEqual(['12']);
  await expect(page.getByRole('alert')).toHaveCount(0);

  await sell('12:00:01', 'tea');
  await expect(panel(page, 'Codes').getByRole('alert')).toContainText('tea');
  await expect.poll(() => shownNumbers(panel(page, 'Total'))).toEqual(['2', 'tea']);
  expect(problems).toEqual([]);
});

test('a stream that has rejected every row says why, until it accepts one', async ({ page, problems, folder }) => {
  const { server, sell } = await open(page, folder);
  await fetch(new URL('api/v1/streams/sales', server.url), {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: '{"ts": "teatime"}',
  });
  await expect(page.getByRole('alert')).toContainText(/sales has rejected every row.*"ts".*teatime/);
  await sell('12:00:00', 'tea');
  await expect(page.getByRole('alert')).toHaveCount(0);
  expect(problems).toEqual([]);
});
