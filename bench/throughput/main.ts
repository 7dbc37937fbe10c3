import { program } from 'commander';
import { assertSameRows } from '../compare.ts';
import { cachePath, emptyDirectory, execute } from '../harness.ts';
import { countOption, namesOption } from '../options.ts';
import { median, printTable, whole } from '../report.ts';
import { duckdb } from './duckdb.ts';
import type { Engine, Run } from './engine.ts';
import { flink } from './flink.ts';
import { freshet } from './freshet.ts';
import { sightings } from './sightings.ts';
import { streamed } from './streamed.ts';
import { top, type Workload, workloads } from './workloads.ts';

type Runs = { freshet?: Run; flink?: Run; duckdb?: Run };

const engines = { freshet, flink, duckdb };
const streamedName = 'top-streamed';
const [shortSeconds, shortRounds] = [14, 3];
const options = program
  .description('Events per second of Freshet, of Flink and of one DuckDB statement, with their results compared.')
  .addOption(countOption('--events', 'the size of the input', 10_000_000))
  .addOption(namesOption('--only', 'the workloads', [...workloads.map(({ name }) => name), streamedName]))
  .addOption(namesOption('--engines', 'the engines', Object.keys(engines)))
  .parse()
  .opts<{ events: number; only: string[]; engines: (keyof Runs)[] }>();
const input = await sightings(options.events);

const results = new Map<string, Runs>();
for (const workload of workloads) {
  const fromFile = options.only.includes(workload.name);
  const asStream = workload === top && options.only.includes(streamedName);
  // The streamed run shares its peers with the run from a file.
  const names = options.engines.filter((name) => fromFile || (asStream && name !== 'freshet'));
  const runs = await medianRuns(names, workload);
  if (fromFile) await record(workload.name, workload, runs);
  if (asStream && options.engines.includes('freshet')) {
    await record(streamedName, workload, { ...runs, freshet: await run('streamed', streamed, workload) });
  }
}
report();

/** A shared machine's speed can change between two short runs, so the engines take turns at those. */
async function medianRuns(names: (keyof Runs)[], workload: Workload): Promise<Runs> {
  const tries = names.map((name) => ({ name, runs: [] as Run[] }));
  for (let round = 0; round < shortRounds; round++) {
    for (const { name, runs } of tries) runs.push(await run(name, engines[name], workload));
    if (tries.some(({ runs: [first] }) => first && first.seconds > shortSeconds)) break;
  }
  const typical = (runs: Run[]): Run => ({
    ...(runs.at(-1) as Run),
    seconds: median(runs.map(({ seconds }) => seconds)),
    peakBytes: Math.max(...runs.map(({ peakBytes }) => peakBytes)),
  });
  return Object.fromEntries(tries.map(({ name, runs }) => [name, typical(runs)]));
}

async function run(name: string, engine: Engine, workload: Workload): Promise<Run> {
  // Without this, the first engine to read a file would pay for bringing it into the page cache.
  await execute('find', [name === 'flink' ? input.parts : input.file, '-type', 'f', '-exec', 'wc', '-l', '{}', '+']);
  const outcome = await engine(workload, input, await emptyDirectory(cachePath('runs', workload.name, name)));
  console.error(`${workload.name} on ${name}: ${outcome.seconds.toFixed(2)} s`);
  return outcome;
}

async function record(name: string, workload: Workload, runs: Runs): Promise<void> {
  const columns = Object.entries(workload.columns).map(([column, type]) =>
    type.startsWith('TIMESTAMP') ? `${column}::TIMESTAMP AS ${column}` : column,
  );
  const selects = Object.entries(runs).map(([engine, { result }]) => ({
    engine,
    sql: `SELECT ${columns} FROM ${result}`,
  }));
  const last = selects.pop();
  if (!last) return;
  for (const { engine, sql } of selects)
    await assertSameRows(`${name}, ${engine} against ${last.engine}`, sql, last.sql);
  results.set(name, runs);
}

function ratio(runs: Runs): number | undefined {
  return runs.freshet && runs.flink && runs.flink.seconds / runs.freshet.seconds;
}

function report(): void {
  const cells = (run?: Run): string[] =>
    run ? [whole(input.events / run.seconds), whole(run.peakBytes / 1e6)] : ['', ''];
  printTable(
    `${whole(input.events)} events`,
    ['workload', ...options.engines.flatMap((name) => [`${name} events/s`, 'peak MB']), 'freshet / flink'],
    [...results].map(([name, runs]) => [
      name,
      ...options.engines.flatMap((engine) => cells(runs[engine])),
      ratio(runs)?.toFixed(2) ?? '',
    ]),
  );
  const ratios = workloads.flatMap(({ name }) => ratio(results.get(name) ?? {}) ?? []);
  const mean = ratios.reduce((product, next) => product * next, 1) ** (1 / ratios.length);
  if (ratios.length) console.log(`\nGeometric mean of the ${ratios.length} ratios from files: ${mean.toFixed(2)}`);
  console.log(options.engines.length > 1 ? 'The results are equal.' : 'With one engine, no results were compared.');
}
