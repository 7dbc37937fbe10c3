import { program } from 'commander';
import { countOption, namesOption } from '../options.ts';
import { median, printTable, whole } from '../report.ts';
import { type Case, cases } from './cases.ts';
import { rowsPerTurn, turns } from './data.ts';
import { startTrial } from './trial.ts';

const warmUpTurns = 10;
const greatestRatio = 1.5;
const options = program
  .description('Whether the time for new rows to show stays the same with ten times the rows stored.')
  .addOption(countOption('--rows', 'the rows stored at the larger size', 10_000_000))
  .addOption(
    namesOption(
      '--only',
      'the cases',
      cases.map(({ name }) => name),
    ),
  )
  .parse()
  .opts<{ rows: number; only: string[] }>();
const sizes = [Math.ceil(options.rows / 10), options.rows];

const rows: string[][] = [];
for (const subject of cases.filter(({ name }) => options.only.includes(name))) {
  const started = performance.now();
  const [small, large] = (await medians(subject)) as [number, number];
  const passed = large / small <= greatestRatio;
  if (!passed) process.exitCode = 1;
  const cells = [small.toFixed(1), large.toFixed(1), (large / small).toFixed(2), passed ? 'yes' : 'NO'];
  console.error(`${subject.name}: ${cells.join(', ')} (${whole((performance.now() - started) / 1000)} s)`);
  rows.push([subject.name, ...cells]);
}
printTable(
  `Median milliseconds until ${rowsPerTurn} new rows show`,
  ['view', ...sizes.map((size) => `${whole(size)} stored`), 'ratio', `at most ${greatestRatio}`],
  rows,
);

async function medians(subject: Case): Promise<number[]> {
  const runs = [];
  try {
    for (const size of sizes) runs.push({ trial: await startTrial(subject, size), times: [] as number[] });
    // The sizes take turns, so that a change in the machine's speed falls on both.
    for (let turn = 1; turn <= turns; turn++) {
      for (const { trial, times } of runs) times.push(await trial.time(turn));
    }
    for (const { trial } of runs) await trial.check();
    return runs.map(({ times }) => median(times.slice(warmUpTurns)));
  } finally {
    for (const { trial } of runs) await trial.close();
  }
}
