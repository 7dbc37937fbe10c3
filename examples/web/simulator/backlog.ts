import { writeFile } from 'node:fs/promises';
import { Traffic } from './traffic.ts';

export interface Backlog {
  hits: number;
  /** The log covers this many days, and ends shortly before `until`. */
  days?: number;
  until?: number;
  seed?: number;
}

const pieceMs = 600_000;
const hitsPerVisit = 2.5;

/** Writes an access log of exactly `hits` lines, in time order. */
export function writeBacklog(file: string, backlog: Backlog): Promise<void> {
  return writeFile(file, pieces(backlog));
}

function* pieces({ hits, days = 28, until = Date.now(), seed = 1 }: Backlog): Generator<string> {
  const from = until - days * 86_400_000;
  let [at, written] = [from, 0];
  // Each piece gets as many new users as the log is behind an even pace.
  const behind = (): number => (hits * (at + 3 * pieceMs - from)) / (until - from) - written;
  const traffic = new Traffic(seed, from, () => Math.max(0, behind()) / hitsPerVisit / (pieceMs / 1000));
  for (; written < hits; at += pieceMs) {
    const lines = traffic.until(at + pieceMs).slice(0, hits - written);
    written += lines.length;
    yield lines.join('');
  }
}
