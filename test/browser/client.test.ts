import { once } from 'node:events';
import { createServer } from 'node:http';
import { resolve } from 'node:path';
import { build } from 'rolldown';
import { onTestFinished, vi } from 'vitest';
import { pipeline } from '../client/project.ts';
import { serveProject } from './server.ts';
import { expect, test } from './visit.ts';

const token = 'all-??>>~~0123456789';

const application = `
import { createClient } from './client.js';
const freshet = createClient(new URLSearchParams(location.search).get('api'), { token: '${token}', gzip: true });
const writer = freshet.writer('sales');
const show = (selector, text) => (document.querySelector(selector).textContent = text);
freshet.view('totals', { order: ['-sales'] }).subscribe({
  onStatus: (status) => show('h1', status),
  onRows: (rows) => show('output', rows.map(({ item, sales }) => item + ' ' + sales).join(', ')),
});
for (const button of document.querySelectorAll('button')) button.onclick = () => writer.write({ item: button.textContent });
window.freshet = freshet;
`;

test('a page of another origin writes, reads and subscribes with a token, through a crash', async ({
  page,
  problems,
}) => {
  const input = resolve(import.meta.dirname, '../../dist/client/index.js');
  const [bundle] = (await build({ input, platform: 'browser', write: false })).output;
  expect(bundle.imports).toEqual([]);
  expect(bundle.moduleIds.filter((id) => !/dist\/(client\/|sql\/types)/.test(id))).toEqual([]);
  const html = `<h1></h1><output></output><button>tea</button><button>jam</button><script type="module">${application}</script>`;
  const site = createServer(({ url }, response) => {
    const script = url === '/client.js';
    response.setHeader('content-type', script ? 'text/javascript' : 'text/html').end(script ? bundle.code : html);
  });
  await once(site.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${site.address().port}`;
  vi.stubEnv('FRESHET_TOKEN', token);
  const project = await serveProject({ 'pipeline.sql': pipeline }, '--base-path', '/shop/', '--allow-origin', origin);
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    site.close();
    await project.close();
  });

  await page.goto(`${origin}/?api=${project.url}`);
  await expect(page.locator('h1')).toHaveText('live');
  await page.getByRole('button', { name: 'tea' }).click();
  await expect(page.locator('output')).toHaveText('tea 1');
  expect(problems).toEqual([]);

  await project.stop('SIGKILL');
  await expect(page.locator('h1')).toHaveText('stale');
  await page.getByRole('button', { name: 'jam' }).dblclick();
  await project.start();
  await expect(page.locator('output')).toHaveText('jam 2, tea 1');
  expect(await page.evaluate(() => window.freshet.query('items', {}, { pageSize: 1 }).all())).toEqual([
    { item: 'jam' },
    { item: 'tea' },
  ]);
  // The browser itself reports each request that fails.
  expect(problems.splice(0).filter((problem) => !/ERR_CONNECTION_|status of 426/.test(problem))).toEqual([]);
});
