// Writes docs/screenshot.png: the first page of `freshet demo`.
import { fileURLToPath } from 'node:url';
import { expect } from '@playwright/test';
import { launchChromium } from '../test/browser/chromium.ts';
import { runDemo } from '../test/browser/server.ts';

const path = fileURLToPath(new URL('../docs/screenshot.png', import.meta.url));
const patience = { timeout: 60_000 };
/** The page's latencies are medians, and its rate an average, so both need some events first. */
const watchingMs = 8000;

const browser = await launchChromium();
try {
  const demo = await runDemo();
  try {
    // It answers once every example has its history.
    await fetch(new URL('healthz', demo.url));
    const page = await browser.newPage({ viewport: { width: 1440, height: 1010 }, locale: 'en-US' });
    // The first visit finds the server still busy with that history.
    for (let visit = 0; visit < 2; visit++) {
      await page.goto(demo.url);
      await expect(page.locator('[data-status="live"]').first()).toBeVisible(patience);
      await expect(page.locator('[data-status]:not([data-status="live"])')).toHaveCount(0, patience);
      await page.waitForTimeout(watchingMs);
    }
    await page.screenshot({ path });
    console.log(path);
  } finally {
    await demo.stop();
  }
} finally {
  await browser.close();
}
