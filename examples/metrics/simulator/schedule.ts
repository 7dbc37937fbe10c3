// The job on made-up text, started once a minute. A run depends on its minute alone, so it can be taken up anywhere.
import { Random } from '../../shared/random.ts';
import { type LogLine, WordCount } from '../job/word-count.ts';

export const reportMs = 2000;
const ticksPerRun = 30;
const otherWords = ['bar', 'baz', 'qux', 'food', 'quux'];

/** What the runs log after one time, up to and including another. */
export function linesBetween(after: number, until: number): LogLine[] {
  const runMs = ticksPerRun * reportMs;
  const lines: LogLine[] = [];
  for (let run = Math.floor(after / runMs); run * runMs <= until; run++) lines.push(...linesOfRun(run, run * runMs));
  return lines.filter(({ timestamp }) => timestamp > after / 1000 && timestamp <= until / 1000);
}

function linesOfRun(run: number, start: number): LogLine[] {
  const random = new Random(41, run);
  const hex = (digits: number): string => Array.from({ length: digits }, () => random.below(16).toString(16)).join('');
  const lines: LogLine[] = [];
  const uuid = `${hex(8)}-${hex(4)}-4${hex(3)}-a${hex(3)}-${hex(12)}`;
  const job = new WordCount(uuid, (line) => lines.push({ ...line, host: `worker-${1 + (run % 3)}` }));
  const fooShare = random.between(0.2, 0.45);
  const linesPerTick = random.between(2, 5);
  const word = (): string =>
    random.chance(fooShare) ? 'foo' : (otherWords[random.below(otherWords.length)] as string);
  job.start(`part-${String(run % 10_000).padStart(4, '0')}.txt`, start);
  for (let tick = 0; tick < ticksPerRun; tick++) {
    const now = start + tick * reportMs;
    const stalls = tick > 0 && random.chance(0.03);
    if (stalls) job.say('WARN', 'The input is slow: no line for 2 seconds', now);
    for (let left = stalls ? 0 : 1 + random.poisson(linesPerTick); left > 0; left--) {
      job.read(Array.from({ length: 2 + random.below(9) }, word).join(' '));
    }
    if (tick < ticksPerRun - 1) job.report(now);
    else job.finish(now);
  }
  return lines;
}
