import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from '@playwright/test';

/** Starts the browser that CHROMIUM names, or else the first on PATH. `args` replace the tests' own. */
export function launchChromium(args = ['--disable-gpu-compositing']): Promise<Browser> {
  const onPath = ['chromium', 'chromium-browser', 'google-chrome'].flatMap((name) =>
    (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!executablePath) throw new Error('There is no chromium on PATH. Install it, or set CHROMIUM to its path.');
  return chromium.launch({
    executablePath,
    args: ['--enable-unsafe-swiftshader', '--use-angle=swiftshader', '--disable-quic', ...args],
  });
}
