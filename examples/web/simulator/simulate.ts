import { appendFileSync, mkdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { Traffic } from './traffic.ts';

const hour = 3_600_000;
const appendEveryMs = 100;

/**
 * Fills an access log with the last `historyHours` of traffic, or with what it has missed since it was last written,
 * and then appends hits as they happen. Returns a function that stops it.
 */
export function simulate(file: string, { seed = 1, historyHours = 24 } = {}): () => void {
  mkdirSync(dirname(file), { recursive: true });
  let written = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  let traffic: Traffic | undefined;

  const catchUp = (): void => {
    const now = Date.now();
    const oldest = Math.floor(now / hour - historyHours) * hour;
    // The second case is a laptop that wakes after days.
    if (!traffic || written < oldest) {
      written = Math.max(written, oldest);
      traffic = new Traffic(seed, written);
    }
    while (written < now) {
      written = Math.min(written + hour, now);
      appendFileSync(file, traffic.until(written));
    }
  };

  catchUp();
  const timer = setInterval(catchUp, appendEveryMs);
  return () => clearInterval(timer);
}
