// A map of many points, some of which move each second, on the built server and Chromium.
import { setTimeout as sleep } from 'node:timers/promises';
import { Command, InvalidArgumentError } from 'commander';
import { launchChromium } from '../../test/browser/chromium.ts';
import { type Served, serveProject } from '../../test/browser/server.ts';
import { xOf, yOf } from '../../web/src/maps/plane.ts';
import { getJson } from '../connectors/server.ts';
import { countOption } from '../options.ts';
import { percentile, printTable, whole } from '../report.ts';
import { openSession } from '../session.ts';
import { files, movesIn, type Vehicle, vehicleAt } from './fleet.ts';
import { type Cost, Tab } from './tab.ts';

type Heap = { update: number; bytes: number };

const targetMs = 50;
/** The heap is flat if it ends within this share of its size after the warm-up. */
const flat = 0.03;
const heapSamples = 10;

const program = new Command('bench:map')
  .option('--minutes <number>', 'how long the points move', positive, 20)
  .addOption(countOption('--points', 'points on the map', 100_000))
  .addOption(countOption('--moving', 'points that move each second', 5000))
  .parse();
const { minutes, points, moving } = program.opts<{ minutes: number; points: number; moving: number }>();
if (moving > points) program.error('error: --moving cannot be more than --points');

const project = await serveProject(files);
try {
  await project.push(
    'vehicles',
    Array.from({ length: points }, (_, id) => vehicleAt(id, points, 0)),
  );
  // The tests composite in software, where the main thread waits to read each frame back. A user's browser does not.
  // The process that stands in for a graphics card gives way, since a real one takes no processor from the page.
  const browser = await launchChromium(['--gpu-launcher=nice -n 19']);
  try {
    const session = await openSession(browser, (message) => fail(`The page threw: ${message}`));
    const tab = await Tab.open(session, project.url, points);
    await tab.hover();
    await run(project, tab);
    await compare(project, tab);
  } finally {
    await browser.close();
  }
} finally {
  await project.close();
}

/** An update is charged with all that the main thread does until the next one: parsing, drawing, collecting, polling. */
async function run(project: Served, tab: Tab): Promise<void> {
  const updates = Math.ceil(minutes * 60);
  const costs: Cost[] = [];
  const heaps: Heap[] = [];
  // The first frames, with the countries, belong to loading the page.
  await sleep(5000);
  await tab.heapBytes();
  const started = performance.now();
  try {
    for (let update = 1; update <= updates; update++) {
      const before = await tab.busy();
      await tab.drawing(() => project.push('vehicles', movesIn(update, points, moving)));
      await sleep(Math.max(100, started + update * 1000 - performance.now()));
      const after = await tab.busy();
      costs.push({ ms: after.ms - before.ms, cpuMs: after.cpuMs - before.cpuMs });
      if (update >= ((heaps.length + 1) * updates) / heapSamples) heaps.push({ update, bytes: await tab.heapBytes() });
    }
  } finally {
    // A run that breaks off still tells what it saw.
    if (costs.length > 0) report(costs, heaps, (performance.now() - started) / 1000);
  }
}

function report(costs: Cost[], heaps: Heap[], seconds: number): void {
  const at = (share: number, cost: keyof Cost): number =>
    percentile(
      costs.map((one) => one[cost]),
      share,
    );
  const spread = (cost: keyof Cost): string[] => [0.5, 0.9, 0.99, 1].map((share) => at(share, cost).toFixed(1));
  printTable(
    `${whole(points)} points, ${whole(moving)} moved by each of ${whole(costs.length)} updates in ${whole(seconds)} s`,
    ['main thread per update', 'p50 ms', 'p90 ms', 'p99 ms', 'max ms'],
    [
      ['busy', ...spread('ms')],
      ['on a processor', ...spread('cpuMs')],
    ],
  );
  if (at(0.99, 'ms') >= targetMs) fail(`The p99 is not under ${targetMs} ms.`);
  if (heaps.length === 0) return;
  printTable(
    'The heap after garbage collection',
    ['updates', 'MB'],
    heaps.map(({ update, bytes }) => [whole(update), (bytes / 1e6).toFixed(2)]),
  );
  const growth = (heaps.at(-1)?.bytes ?? 0) / (heaps[0]?.bytes ?? 0) - 1;
  console.log(`\nFrom its first sample to its last, the heap changed by ${(100 * growth).toFixed(1)}%.`);
  if (growth > flat) fail(`The heap grew by more than ${100 * flat}%.`);
}

async function compare({ url }: Served, tab: Tab): Promise<void> {
  const wanted: string[] = [];
  let next: string | undefined = `${url}api/v1/views/vehicles`;
  while (next) {
    const page: { rows: Vehicle[]; next?: string } = await getJson(next);
    wanted.push(...page.rows.map(({ lat, lon, speed }) => [xOf(lon), yOf(lat), speed].join()));
    next = page.next && new URL(page.next, next).href;
  }
  const drawn = (await tab.drawn()).map((point) => point.join()).sort();
  const same = drawn.length === wanted.length && wanted.sort().every((point, index) => point === drawn[index]);
  if (same)
    console.log(`The graphics card holds the place and size of each of the API's ${whole(wanted.length)} rows.`);
  else fail(`The map's ${whole(drawn.length)} points differ from the API's ${whole(wanted.length)} rows.`);
}

function fail(message: string): void {
  console.error(message);
  process.exitCode = 1;
}

function positive(text: string): number {
  if (!(Number(text) > 0 && Number.isFinite(Number(text)))) throw new InvalidArgumentError('It must be above zero.');
  return Number(text);
}
