import { writeFile } from 'node:fs/promises';
import { Traffic } from './traffic.ts';

export interface Backlog {
  hits: number;
  /** The log covers this many days, and ends shortly before `until`. */
  days?: number;
  until?: number;
  seed?: number;
}

/** Fewer than a user makes, so that the log is never short. */
const hitsPerUser = 2;

/** Writes an access log of exactly `hits` lines, in time order. */
export function writeBacklog(file: string, backlog: Backlog): Promise<void> {
  return writeFile(file, pieces(backlog));
}

function* pieces({ hits, days = 28, until = Date.now(), seed = 1 }: Backlog): Generator<string> {
  let left = hits;
  let at = until - days * 86_400_000;
  const traffic = new Traffic(seed, at, () => (1000 * Math.max(left, 10)) / Math.max(until - at, 1000) / hitsPerUser);
  for (; left > 0; at += 600_000) {
    const lines = traffic.until(at + 600_000).slice(0, left);
    left -= lines.length;
    yield lines.join('');
  }
}
