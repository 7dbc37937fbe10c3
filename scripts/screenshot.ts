// Writes docs/screenshot.png: the web example on simulated traffic.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from '@playwright/test';
import { launchChromium } from '../test/browser/chromium.ts';
import { runDemo } from '../test/browser/server.ts';

const path = fileURLToPath(new URL('../docs/screenshot.png', import.meta.url));
const patience = { timeout: 60_000 };
const out = mkdtempSync(join(tmpdir(), 'freshet-screenshot-'));
const browser = await launchChromium();
const server = await runDemo();
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 1040 } });
  await page.goto(server.url);
  // A rate of a few rows a second means that the history has been read.
  await expect(page.getByRole('banner').getByText(/^\d(\.\d)?\/s$/)).toBeVisible(patience);
  await expect(page.locator('.panel:not([data-status="live"])')).toHaveCount(0, patience);
  await page.screenshot({ path });
  console.log(path);
} finally {
  await browser.close();
  await server.stop();
  rmSync(out, { recursive: true });
}
