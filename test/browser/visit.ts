import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect as webExpect } from '@playwright/test';
import { test as base } from 'vitest';
import { launchChromium } from './chromium.ts';

export const expect = webExpect.configure({ timeout: 60_000 });

/** `problems` holds the page's console errors, its exceptions and its requests to other origins. */
export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: the pattern lists the fixtures that this one uses
  folder: async ({}, use) => {
    const folder = mkdtempSync(join(tmpdir(), 'freshet-page-'));
    await use(folder);
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  },
  // biome-ignore lint/correctness/noEmptyPattern: as above
  page: async ({}, use) => {
    const browser = await launchChromium();
    // Not the zone of any project here, so that a time in the browser's own zone shows.
    await use(await browser.newPage({ locale: 'en-US', timezoneId: 'Pacific/Auckland' }));
    await browser.close();
  },
  problems: async ({ page }, use) => {
    const problems = [];
    page.on('console', (message) => ['error', 'warning'].includes(message.type()) && problems.push(message.text()));
    page.on('pageerror', (error) => problems.push(error.message));
    page.on('request', (request) => request.url().startsWith('http://127.0.0.1:') || problems.push(request.url()));
    await use(problems);
  },
});

export function panel(page, title) {
  return page.getByRole('region', { name: title, exact: true });
}

/** Each row of a panel's table: a bar's label, then the exact values. */
export function shownRows(region) {
  return region
    .locator('tbody tr')
    .evaluateAll((rows) =>
      rows.map((row) => [...row.cells].map((cell) => cell.querySelector('data')?.value ?? cell.textContent)),
    );
}

export function shownNumbers(region) {
  return region.locator('dd data').evaluateAll((values) => values.map(({ value }) => value));
}

/** Hovers at a share of a chart's width. */
export async function hover(region, share) {
  const chart = region.getByRole('img');
  const { width, height } = await chart.boundingBox();
  await chart.hover({ position: { x: width * share - 2, y: height / 2 } });
  await chart.hover({ position: { x: width * share, y: height / 2 } });
  return region.locator('.tooltip');
}
