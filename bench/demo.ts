// Starts the built demo, and measures the time until its charts move, its memory, and its processor use with no page open.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, type Page } from '@playwright/test';
import { Command } from 'commander';
import { launchChromium } from '../test/browser/chromium.ts';
import { runDemo } from '../test/browser/server.ts';
import { countOption } from './options.ts';
import { printTable, whole } from './report.ts';

const { seconds } = new Command('npm run bench:demo --')
  .addOption(countOption('--seconds', 'how long to watch it with no page open', 30))
  .parse()
  .opts<{ seconds: number }>();

const ticksPerSecond = Number(execFileSync('getconf', ['CLK_TCK']));

/** Of a process and its descendants, from Linux's /proc. Their peaks are added, whenever each was. */
function usageOf(pid: number): { cpuSeconds: number; peakBytes: number } {
  const read = (name: string): string => readFileSync(`/proc/${pid}/${name}`, 'utf8');
  // User and system time, then the same for children that have ended.
  const ticks = read('stat').split(') ')[1]?.split(' ').slice(11, 15) ?? [];
  const own = {
    cpuSeconds: ticks.reduce((sum, count) => sum + Number(count), 0) / ticksPerSecond,
    peakBytes: Number(/VmHWM:\s*(\d+)/.exec(read('status'))?.[1]) * 1024,
  };
  return (read(`task/${pid}/children`).match(/\d+/g) ?? [])
    .map((child) => usageOf(Number(child)))
    .reduce((a, b) => ({ cpuSeconds: a.cpuSeconds + b.cpuSeconds, peakBytes: a.peakBytes + b.peakBytes }), own);
}

async function chartsDrawn(page: Page): Promise<void> {
  await until(async () => {
    const shown = await page.locator('[data-status="live"] canvas').count();
    return shown > 0 && (await page.locator('[data-status="loading"]').count()) === 0;
  });
}

/** Resolves when the values in the panels, and the picture of a chart, are no longer those of now. */
async function moved(page: Page): Promise<void> {
  const values = async (): Promise<string> => String(await page.locator('.panel .content data').allTextContents());
  const picture = (): Promise<string> =>
    page
      .locator('.panel canvas')
      .first()
      .evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  const before = [await values(), await picture()];
  await until(async () => (await values()) !== before[0] && (await picture()) !== before[1]);
}

function until(holds: () => Promise<boolean>): Promise<void> {
  return expect.poll(holds, { intervals: [100], timeout: 60_000 }).toBe(true);
}

// The user's browser is open already.
const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
const started = performance.now();
const elapsed = (): string => `${((performance.now() - started) / 1000).toFixed(1)} s`;
const demo = await runDemo();
try {
  const rows = [['URL printed', elapsed(), '']];
  await page.goto(demo.url);
  await chartsDrawn(page);
  rows.push(['first page drawn, with its history', elapsed(), '']);
  await moved(page);
  rows.push(['first page moving', elapsed(), '5 s']);
  const health = await fetch(`${demo.url}healthz`);
  if (!health.ok) throw new Error(await health.text());
  rows.push(['all examples filled', elapsed(), '']);

  for (const link of await page.getByRole('navigation', { name: 'Projects' }).getByRole('link').all()) {
    await link.click();
    await chartsDrawn(page);
  }
  await browser.close();

  const before = usageOf(demo.pid);
  await sleep(seconds * 1000);
  const after = usageOf(demo.pid);
  const cores = (after.cpuSeconds - before.cpuSeconds) / seconds;
  rows.push([`cores with no page open, over ${seconds} s`, cores.toFixed(2), '0.5']);
  rows.push(['peak memory, with a visit to each example', `${whole(after.peakBytes / 1e6)} MB`, '1,000 MB']);
  printTable('freshet demo', ['', 'measured', 'goal'], rows);
} finally {
  await browser.close();
  await demo.stop();
}
