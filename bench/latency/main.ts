// Event to screen on the web example's live page, and the time of its history panels, in Chromium.
import { setTimeout as sleep } from 'node:timers/promises';
import { Command } from 'commander';
import { launchChromium } from '../../test/browser/chromium.ts';
import { runProject } from '../../test/browser/server.ts';
import { getJson } from '../connectors/server.ts';
import { countOption } from '../options.ts';
import { percentile, printTable, whole } from '../report.ts';
import { evaluate, openSession, type Send, until } from '../session.ts';
import { type Painted, record } from './recorder.ts';
import { shopWith } from './shop.ts';
import { type Probe, probeCategory, Visitors } from './visitors.ts';

const options = new Command()
  .addOption(countOption('--history', 'hits that were read before', 10_000_000))
  .addOption(countOption('--seconds', 'how long the live page is timed', 60))
  .addOption(countOption('--users', 'new users a second', 20))
  .addOption(countOption('--writes', 'writes to the log a second', 10))
  .addOption(countOption('--ranges', 'changes of the time range on the history page', 30))
  .parse()
  .opts<Record<'history' | 'seconds' | 'users' | 'writes' | 'ranges', number>>();

interface Timed {
  from: number;
  message: Painted;
}

const warmUpSeconds = 10;
const rangeMs = 500;
const windowMs = 30_000;
const rows: string[][] = [];

function report(measure: string, target: string, times: Timed[]): void {
  const at = (share: number, end: 'received' | 'painted'): string =>
    whole(
      percentile(
        times.map(({ from, message }) => message[end] - from),
        share,
      ),
    );
  const painted = [0.5, 0.95, 0.99, 1].map((share) => at(share, 'painted'));
  rows.push([measure, whole(times.length), at(0.5, 'received'), ...painted, target]);
}

/** Each probe, with the first message that shows it. */
function arrivals(
  probes: Probe[],
  messages: Painted[],
  shows: (row: Painted['rows'][0], probe: Probe) => boolean,
): Timed[] {
  return probes.map((probe) => {
    const message = messages.find(
      ({ received, rows }) => received > probe.due && rows.some((row) => shows(row, probe)),
    );
    if (!message) throw new Error(`${probe.path} never reached the screen`);
    return { from: probe.due, message };
  });
}

async function visit(tab: Send, dashboard: string): Promise<void> {
  await tab('Page.navigate', { url: `${server.url}?page=${dashboard}` });
  const loaded = `document.querySelector('section[data-status]') && !document.querySelector('[data-status=loading]')`;
  await until(tab, `location.search === '?page=${dashboard}' && ${loaded}`, `"${dashboard}" never loaded.`);
}

async function timeLivePage(take: () => Promise<Painted[]>, visitors: Visitors): Promise<void> {
  await visitors.come(warmUpSeconds);
  const [first, hitsBefore] = [visitors.probes.length, visitors.hits];
  await visitors.come(options.seconds);
  await sleep(2000);

  const messages = (await take()).sort((a, b) => a.received - b.received);
  const { probes } = visitors;
  const of = (name: string): Painted[] => messages.filter(({ relation }) => relation === name);
  const counts = (row: Painted['rows'][0], probe: Probe): boolean => {
    const end = Date.parse(row.window_end as string);
    if (row.category !== probeCategory || probe.logged >= end || probe.logged < end - windowMs) return false;
    const inWindow = probes.filter(({ logged }) => logged >= end - windowMs && logged < end);
    if ((row.users as number) > inWindow.length) throw new Error(`Too many users in ${JSON.stringify(row)}`);
    return (row.users as number) > inWindow.indexOf(probe);
  };
  const timed = probes.slice(first);
  report(
    'raw row',
    'p99 < 50',
    arrivals(timed, of('hits'), (row, { path }) => row.path === path),
  );
  report('sliding window', 'p99 < 100', arrivals(timed, of('active_users'), counts));
  console.log(`${whole((visitors.hits - hitsBefore) / options.seconds)} hits a second`);
}

/** Each change of the range has every panel ask again at once. No range comes twice in a row. */
async function timeRanges(
  tab: Send,
  take: () => Promise<Painted[]>,
  dashboard: string,
  count: number,
): Promise<Timed[]> {
  await visit(tab, dashboard);
  await sleep(1500);
  await take();
  for (let turn = 0; turn < count; turn++) {
    const search = `?page=${dashboard}&time=${29 - ((turn * 11) % 28)}d`;
    await evaluate(tab, `history.pushState(null, '', '${search}'); dispatchEvent(new PopStateEvent('popstate'))`);
    await sleep(rangeMs);
    await until(tab, 'unanswered.size === 0', 'A panel got no answer.');
  }
  return (await take()).flatMap((message) => (message.first ? { from: message.asked, message } : []));
}

/** The history's views must agree with a plain count over the hits. */
async function checkUsers(url: string, last: Probe): Promise<void> {
  const newest = `${url}api/v1/views/hits?order=-_id&top=1`;
  while ((await getJson<{ rows: { path: string }[] }>(newest)).rows[0]?.path !== last.path) await sleep(100);
  const { rows: cities } = await getJson<{ rows: { users: number }[] }>(`${url}api/v1/queries/cities`);
  const answer = await fetch(`${url}api/v1/sql`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ sql: 'SELECT count(DISTINCT ip) AS users FROM hits WHERE category IS NOT NULL' }),
  });
  const [counted] = ((await answer.json()) as { rows: { users: number }[] }).rows;
  const shown = cities.reduce((sum, { users }) => sum + users, 0);
  if (shown !== counted?.users) throw new Error(`The map has ${shown} users, and the hits ${counted?.users}`);
}

const shop = await shopWith(options.history);
Object.assign(process.env, shop.env);
const visitors = new Visitors(shop.log, options.users, options.writes);
const server = await runProject(shop.directory);
const browser = await launchChromium();
try {
  const tab = await openSession(browser, (message) => {
    throw new Error(`The page threw: ${message}`);
  });
  const take = await record(tab, { hits: 'Hits as they arrive', active_users: 'Users per category' });
  await visit(tab, 'live');
  await timeLivePage(take, visitors);

  const singles: Timed[] = [];
  for (const name of shop.singles) singles.push(...(await timeRanges(tab, take, name, Math.ceil(options.ranges / 2))));
  report('history panel', 'p95 < 70', singles);
  const together = (): Promise<Timed[]> => timeRanges(tab, take, 'history', options.ranges);
  report('all seven at once', '', await together());
  const busy = together();
  await visitors.come(Infinity, busy);
  report('the same, as hits come', '', await busy);
  await checkUsers(server.url, visitors.probes.at(-1) as Probe);
} finally {
  await browser.close();
  await server.stop();
}
printTable(
  `Milliseconds until painted, after ${whole(options.history)} hits`,
  ['measure', 'samples', 'p50 until received', 'p50', 'p95', 'p99', 'most', 'target'],
  rows,
);
