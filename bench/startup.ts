// How long the command takes to answer --help, and `freshet run` to print its URL and answer a first read.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Command } from 'commander';
import { cachePath, cli, emptyDirectory, execute, root, writeProject } from './harness.ts';
import { countOption } from './options.ts';
import { median, printTable, whole } from './report.ts';

const { runs } = new Command()
  .addOption(countOption('--runs', 'starts of each kind', 5))
  .parse()
  .opts<{ runs: number }>();

const orders = `CREATE STREAM orders (
  ts TIMESTAMPTZ, shop VARCHAR, amount DOUBLE, WATERMARK FOR ts AS ts - INTERVAL 5 SECOND);`;

/** Totals, windows, latest rows and filters in turn, no two of them alike. */
function projectOf(views: number): string {
  const selects = [
    (n: number) => `SELECT shop, count(*) AS n, sum(amount) AS amount FROM orders WHERE amount > ${n} GROUP BY shop`,
    (n: number) => `SELECT window_start, count(*) AS n FROM TUMBLE(orders, ts, INTERVAL ${n} MINUTE) GROUP BY ALL`,
    (n: number) => `SELECT DISTINCT ON (shop) * FROM orders WHERE amount > ${n} ORDER BY shop, ts DESC`,
    (n: number) => `SELECT ts, shop, amount * ${n} AS price FROM orders WHERE amount > ${n}`,
  ];
  const statements = Array.from({ length: views }, (_, n) => `CREATE VIEW v${n} AS ${selects[n % 4]?.(n)};`);
  return [orders, ...statements].join('\n');
}

const rows = Array.from({ length: 1000 }, (_, n) => ({ ts: new Date(), shop: `shop ${n % 20}`, amount: n }));
const generated = { view: 'v0', stream: 'orders' };
const projects: { name: string; directory: string; view: string; stream?: string }[] = [
  { name: '4 views', directory: await writeProject(cachePath('startup/small'), projectOf(4)), ...generated },
  { name: 'the web example', directory: join(root, 'examples/web'), view: 'visits' },
  { name: '100 views', directory: await writeProject(cachePath('startup/large'), projectOf(100)), ...generated },
];

async function request(url: string, body?: object): Promise<void> {
  const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  const response = await fetch(url, body && post);
  const text = await response.text();
  if (!response.ok) throw new Error(text);
}

/** Milliseconds until the URL and until the answer. It then adds rows, so that the next start finds some. */
async function start({ directory, view, stream }: (typeof projects)[number], data: string): Promise<number[]> {
  const started = performance.now();
  const child = spawn(process.execPath, [cli, 'run', directory, '--port', '0', '--data', data], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const ended = once(child, 'exit');
  try {
    const [url] = await Promise.race([once(createInterface(child.stdout), 'line'), ended]);
    if (typeof url !== 'string') throw new Error(`freshet run ${directory} did not start`);
    const printed = performance.now() - started;
    await request(`${url}/api/v1/views/${view}`);
    const answered = performance.now() - started;
    if (stream) await request(`${url}/api/v1/streams/${stream}`, rows);
    return [printed, answered];
  } finally {
    child.kill();
    await ended;
  }
}

async function timed(...args: string[]): Promise<string> {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    const started = performance.now();
    await execute(process.execPath, args);
    times.push(performance.now() - started);
  }
  return whole(median(times));
}

// Loads this process's HTTP client before anything is timed.
await fetch('data:,');
const table = [
  ['node, doing nothing', '', await timed('--eval', '0')],
  ['freshet --help', '', await timed(cli, '--help')],
];
for (const project of projects) {
  const [first, again]: [number[][], number[][]] = [[], []];
  for (let run = 0; run < runs; run++) {
    const data = await emptyDirectory(cachePath('startup/data'));
    first.push(await start(project, data));
    again.push(await start(project, data));
  }
  for (const [kind, times] of Object.entries({ 'first start': first, restart: again }))
    table.push([`${project.name}, ${kind}`, ...[0, 1].map((at) => whole(median(times.map((ms) => ms[at] as number))))]);
}
printTable(`Start-up, the median of ${runs} runs`, ['', 'URL, ms', 'answer, ms'], table);
