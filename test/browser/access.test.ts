import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';
import { bearer, salesSql, secrets, tokenEnv } from '../access/tokens.ts';
import { start, urlOf } from '../cli/binary.ts';
import { square } from '../dashboards/shop.ts';
import { folder } from '../project/folder.ts';
import { call, ndjson, post } from '../server/clients.ts';
import { launchChromium } from './chromium.ts';
import { test as base, expect, expectAccessible, panel, screenshots, shownRows } from './visit.ts';

const test = base.extend({
  // Under a name that is not loopback's, a browser sends no Sec-Fetch headers over plain HTTP.
  browser: [
    // biome-ignore lint/correctness/noEmptyPattern: the pattern lists the fixtures that this one uses
    async ({}, use) => {
      const browser = await launchChromium(['--disable-gpu-compositing', '--host-resolver-rules=MAP *.test 127.0.0.1']);
      await use(browser);
      await browser.close();
    },
    { scope: 'file' },
  ],
});

const files = {
  'pipeline.sql': `${salesSql} CREATE VIEW reasons AS SELECT reason, count(*) AS n FROM freshet.rejects GROUP BY ALL;`,
  'dashboards/sales.yaml': 'panels: [{ type: table, from: totals }, { type: table, from: reasons }]',
  'dashboards/where.yaml': 'panels: [{ type: map, from: sales, outlines: town.geojson }]',
  'town.geojson': square(),
};

async function shop(...args) {
  const root = folder(files);
  const run = (port, env) => start(root, ['run', '--port', port, '--base-path', '/shop/', ...args], env);
  let running = run('0', tokenEnv);
  const url = await urlOf(running);
  const push = (rows) => post(`${url}api/v1/streams/sales`, ndjson(rows), undefined, bearer('write'));
  await push([{ item: 'tea', amount: 3, lat: 48.85, lon: 2.35 }, { amount: 1 }]);
  const restart = async (env) => {
    await running.stop('SIGTERM');
    running = run(new URL(url).port, env);
    await urlOf(running);
  };
  return { url, push, restart };
}

async function signIn(page, token) {
  await page.getByLabel('Token').fill(token);
  await page.getByLabel('Token').press('Enter');
}

const tabs = (page) => page.getByRole('navigation', { name: 'Pages' }).getByRole('link');
const totals = (page) => expect.poll(() => shownRows(panel(page, 'Totals')));

test('the page asks for a token, and shows what that token may use', async ({ page, problems }) => {
  const { url, push, restart } = await shop();
  await page.goto(`${url}?page=sql`);
  await signIn(page, 'guess');
  await expect(page.getByRole('alert')).toHaveText('This token is not valid.');
  await expectAccessible(page);
  await screenshots(page, 'sign-in');
  await signIn(page, secrets.write);
  await expect(page.getByRole('alert')).toContainText('only adds rows');

  await signIn(page, ` ${secrets.read} `);
  await expect(page.getByText('A read token does not open this page.')).toBeVisible();
  await expect(tabs(page)).toHaveText(['Sales', 'Where', 'Pipeline']);
  await tabs(page).getByText('Pipeline').click();
  await page
    .getByRole('button', { name: /\bsales\b/ })
    .last()
    .click();
  await expect(page.getByRole('region', { name: 'sales', exact: true })).toContainText('Rejected');
  await expect(page.locator('a[href*="page=sql"], a[href*="page=rejects"]')).toHaveCount(0);
  await tabs(page).getByText('Sales').click();
  await push([{ item: 'tea', amount: 4 }]);
  await totals(page).toEqual([['tea', '7']]);
  await expect(panel(page, 'Reasons')).toHaveCount(0);
  await screenshots(page, 'signed-in');
  const kept = await page.evaluate(() =>
    JSON.stringify([document.cookie, localStorage, sessionStorage, location.href]),
  );
  expect(kept + JSON.stringify(await page.context().cookies())).not.toContain(secrets.read);
  expect(await page.context().cookies()).toMatchObject([{ path: '/shop/api/v1', httpOnly: true, sameSite: 'Strict' }]);

  await page.getByRole('button', { name: 'Sign out' }).click();
  await signIn(page, secrets.admin);
  await expect(tabs(page)).toHaveText(['Sales', 'Where', 'Pipeline', /^Rejects/, 'SQL']);
  await expect(panel(page, 'Reasons')).toContainText('item');
  expect(problems).toEqual([]);

  await restart(tokenEnv);
  await push([{ item: 'tea', amount: 1 }]);
  await totals(page).toEqual([['tea', '8']]);
  await restart({ FRESHET_TOKEN: 'replaced-0123456789' });
  await expect(page.getByRole('heading', { name: 'Sign in to Freshet' })).toBeVisible();
  // The requests that failed meanwhile.
  problems.length = 0;
});

test('no other page can use a signed-in browser, and a listed one can with a token', async ({ browser }) => {
  const elsewhere = createServer((_request, response) => response.setHeader('content-type', 'text/html').end('<p>'));
  await once(elsewhere.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void elsewhere.close().closeAllConnections());
  const at = (name) => `http://${name}:${elsewhere.address().port}`;
  const { url: local } = await shop('--allow-origin', at('app.shop.test'));
  const url = local.replace('127.0.0.1', 'shop.test');
  const page = await (await browser.newContext()).newPage();
  onTestFinished(() => page.context().close());

  await page.goto(`${url}?page=where`);
  const outlines = page.waitForResponse(/\.geojson$/);
  await signIn(page, secrets.admin);
  expect((await outlines).status()).toBe(200);
  await tabs(page).getByText('Sales').click();
  await totals(page).toEqual([['tea', '3']]);

  /** What a page of that origin gets done. */
  const attempts = async (name, token) => {
    await page.goto(at(name));
    return page.evaluate(
      async ([api, token]) => {
        const tried = (path, init) =>
          fetch(api + path, init).then(
            ({ status }) => status,
            () => 'blocked',
          );
        const options = token ? { headers: { authorization: `Bearer ${token}` } } : { credentials: 'include' };
        const body = new Blob(['{"item": "tea", "amount": 100}'], { type: 'application/json' });
        const socket = new WebSocket(
          `${api.replace('http', 'ws')}live`,
          token ? ['freshet', `bearer.${btoa(token).replace(/=/g, '')}`] : [],
        );
        const opened = new Promise((resolve) =>
          Object.assign(socket, { onopen: () => resolve(true), onerror: () => resolve(false) }),
        );
        return [
          await tried('views/totals', options),
          await tried('streams/sales', { ...options, method: 'POST', body }),
          await opened,
        ];
      },
      [`${url}api/v1/`, token],
    );
  };
  // Another port and a sibling name are the same site, so the browser does send them the cookie.
  for (const name of ['shop.test', 'app.shop.test', 'other.test']) {
    expect(await attempts(name), name).toEqual(['blocked', 'blocked', false]);
    for (const referrerPolicy of ['origin', 'no-referrer']) {
      await page.goto(at(name));
      const answer = page.waitForResponse(/views\/totals/);
      await page.evaluate(
        (link) => document.body.appendChild(Object.assign(document.createElement('a'), link)).click(),
        { href: `${url}api/v1/views/totals`, referrerPolicy },
      );
      expect((await answer).status(), name).toBe(401);
      await page.waitForURL(/views\/totals/);
    }
  }
  const total = async () => (await call(`${local}api/v1/views/totals`, { headers: bearer('read') })).json.rows[0].total;
  expect(await total()).toBe(3);
  expect(await attempts('other.test', secrets.admin)).toEqual(['blocked', 'blocked', false]);
  expect(await attempts('app.shop.test', secrets.admin)).toEqual([200, 200, true]);
  expect(await total()).toBe(103);

  // A link from elsewhere opens the page, signed in.
  await page.goto(at('other.test'));
  await page.evaluate((href) => location.assign(href), url);
  await page.waitForURL(url);
  await totals(page).toEqual([['tea', '103']]);
});
