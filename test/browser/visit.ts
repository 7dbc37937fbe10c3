import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { expect as webExpect } from '@playwright/test';
import { afterAll, test as base, beforeAll } from 'vitest';
import { launchChromium } from './chromium.ts';
import { type Served, serveProject } from './server.ts';

export const expect = webExpect.configure({ timeout: Number(process.env.PATIENCE_MS ?? 60_000) });

/**
 * A file's tests share a browser, and each has a `page` of its own. `problems` holds that page's console errors, its
 * exceptions and its requests to other hosts. A test fails if it leaves any there.
 */
export const test = base.extend({
  browser: [
    // biome-ignore lint/correctness/noEmptyPattern: the pattern lists the fixtures that this one uses
    async ({}, use) => {
      const browser = await launchChromium();
      await use(browser);
      await browser.close();
    },
    { scope: 'file' },
  ],
  // biome-ignore lint/correctness/noEmptyPattern: as above
  problems: async ({}, use) => {
    const problems = [];
    await use(problems);
    expect(problems).toEqual([]);
  },
  page: async ({ browser, problems }, use) => {
    // Not the zone of any project here, so that a time in the browser's own zone shows.
    const context = await browser.newContext({ locale: 'en-US', timezoneId: 'Pacific/Auckland' });
    const page = await context.newPage();
    page.on('console', (message) => {
      // The software renderer remarks on its own speed.
      const noise = /GL Driver Message|GPU stall/.test(message.text());
      if (['error', 'warning'].includes(message.type()) && !noise) problems.push(message.text());
    });
    page.on('pageerror', (error) => problems.push(error.message));
    page.on(
      'request',
      (request) => /^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url()) || problems.push(request.url()),
    );
    await use(page);
    await context.close();
  },
});

/** One server for all the tests of a file. It can be used once they run. */
export function sharedProject(files: Record<string, string>, ...args: string[]): Served {
  const project = {} as Served;
  beforeAll(async () => {
    Object.assign(project, await serveProject(files, ...args));
  });
  afterAll(() => project.close?.());
  return project;
}

export function panel(page, title) {
  return page.getByRole('region', { name: title, exact: true });
}

/** Each row of a panel's table, with exact values where a cell has one. */
export function shownRows(region) {
  return region
    .locator('tbody tr:not([aria-hidden])')
    .evaluateAll((rows) =>
      rows.map((row) => [...row.cells].map((cell) => cell.querySelector('data')?.value ?? cell.textContent)),
    );
}

/** Hovers at a share of a chart's width. */
export async function hover(region, share) {
  const chart = region.getByRole('img');
  const { width, height } = await chart.boundingBox();
  await chart.hover({ position: { x: width * share - 2, y: height / 2 } });
  await chart.hover({ position: { x: width * share, y: height / 2 } });
  return region.getByRole('tooltip');
}

async function useScheme(page, colorScheme) {
  await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
  await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme);
}

/** Expects axe to find nothing serious, in dark and in light. */
export async function expectAccessible(page) {
  for (const scheme of ['dark', 'light']) {
    await useScheme(page, scheme);
    const axe = new AxeBuilder({ page }).setLegacyMode();
    // Only the colours differ.
    const { violations } = await (scheme === 'dark' ? axe.withRules('color-contrast') : axe).analyze();
    const found = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`));
    expect(found, scheme).toEqual([]);
  }
}

const looks = [
  ['wall', 2560, 1440, 'dark'],
  ['phone', 390, 844, 'light'],
  ['dark', 1440, 900, 'dark'],
  ['light', 1440, 900, 'light'],
] as const;

/** If SCREENSHOTS names a folder, writes `NAME-light.png` there, and the same for dark, phone and wall. */
export async function screenshots(page, name) {
  const folder = process.env.SCREENSHOTS;
  if (!folder) return;
  const before = page.viewportSize();
  for (const [look, width, height, scheme] of looks) {
    await useScheme(page, scheme);
    await page.setViewportSize({ width, height });
    // Panels off screen have not been drawn.
    const whole = await page.evaluate(() => document.documentElement.scrollHeight);
    await page.setViewportSize({ width, height: Math.min(whole, 3000) });
    await expect(page.locator('[data-status="loading"]')).toHaveCount(0);
    await page.waitForTimeout(500);
    await page.screenshot({ path: join(folder, `${name}-${look}.png`) });
  }
  await page.setViewportSize(before);
}
