import { z } from 'zod';

const units: [spelling: RegExp, ms: number][] = [
  [/^(ms|msecs?|millis|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hrs?|hours?)$/, 3_600_000],
  [/^(d|days?)$/, 86_400_000],
  [/^(w|weeks?)$/, 7 * 86_400_000],
  // Calendar units count at their longest, so that a retention never drops a row early.
  [/^months?$/, 31 * 86_400_000],
  [/^(y|years?)$/, 366 * 86_400_000],
];

/** Milliseconds from `60s`, `1 hour` or `1h 30m`. */
function parseDuration(text: string): number | undefined {
  const parts = [...text.matchAll(/\s*(\d+(?:\.\d+)?)\s*([a-z]+)\s*/giy)];
  if (parts.length === 0 || parts.map((part) => part[0]).join('') !== text) return undefined;
  let total = 0;
  for (const [, count, unit = ''] of parts) {
    // `1M` is a month to some and a minute to others.
    const ms = unit === 'M' ? undefined : units.find(([spelling]) => spelling.test(unit.toLowerCase()))?.[1];
    if (ms === undefined) return undefined;
    total += Number(count) * ms;
  }
  return Math.round(total);
}

const message = "expected a duration above zero, such as '60s', '1 hour' or '7 days'";

/** A length of time, written with its unit, as milliseconds. */
export const duration = z
  .string({ error: message })
  .transform(parseDuration)
  .pipe(z.int({ error: message }).positive({ error: message }));

/** A duration to wait for. A timer cannot be set for much longer. */
export const delay = duration.refine((ms) => ms <= 21 * 86_400_000, 'expected three weeks at most');
