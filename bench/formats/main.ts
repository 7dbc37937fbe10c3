// Times each format from a file to history, against plain DuckDB copying the same file to Parquet.
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Command } from 'commander';
import { quietMs } from '../../src/connectors/file/reader.ts';
import { open } from '../../src/index.ts';
import { literal, unglobbed } from '../../src/sql/quote.ts';
import { cachePath, withDuckDB, writeProject } from '../harness.ts';
import { countOption, namesOption } from '../options.ts';
import { median, printTable, whole } from '../report.ts';
import { type Case, cases, files, overRequests } from './cases.ts';

const options = new Command('bench:formats')
  .addOption(countOption('--rows', 'rows in each file', 1_000_000))
  .addOption(countOption('--runs', 'runs of each, of which the median counts', 7))
  .addOption(
    namesOption(
      '--formats',
      'what to time beside json',
      cases.map(({ name }) => name),
    ),
  )
  .parse()
  .opts<{ rows: number; runs: number; formats: string[] }>();

async function seconds(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

/** The same for the same rows in any order. */
const digest = (select: string): string =>
  `SELECT count(*) || ' rows, ' || coalesce(sum(hash(one)), 0) AS digest FROM (${select}) AS one`;

/** What `run --once` does between start-up and exit. */
async function timeFreshet(item: Case, directory: string): Promise<number> {
  const source = `connector = 'file', path = ${literal(join(directory, item.file))}, format = '${item.format}'`;
  const freshet = await open(
    await writeProject(cachePath('runs', 'formats'), `CREATE STREAM input (${item.columns}) WITH (${source});`),
  );
  try {
    const time = await seconds(() => freshet.runOnce());
    const checks = [
      ['FROM input', item.expected],
      [
        "SELECT split_part(origin, ':', -1)::BIGINT FROM freshet.rejects",
        `SELECT id + 1 FROM requests WHERE ${item.rejected ?? false}`,
      ],
    ] as const;
    for (const [actual, expected] of checks) {
      const found = (await freshet.query(digest(actual))).rows[0]?.digest;
      const wanted = await withDuckDB((duckdb) =>
        duckdb.row<{ digest: string }>(overRequests(directory, digest(expected))),
      );
      if (found !== wanted.digest)
        throw new Error(`${item.name}: ${actual} gives ${found} in place of ${wanted.digest}`);
    }
    return time;
  } finally {
    await freshet.close();
  }
}

function timeDuckDB(reader: string): Promise<number> {
  const target = literal(cachePath('runs', 'formats', 'copy.parquet'));
  return withDuckDB((duckdb) => seconds(() => duckdb.run(`COPY (FROM ${reader}) TO ${target}`)));
}

const directory = await files(options.rows);
// A file that has only just been written counts as still growing.
await setTimeout(quietMs);
const results = [];
for (const item of cases.filter(({ name }) => name === 'json' || options.formats.includes(name))) {
  const path = join(directory, item.file);
  const times = { freshet: [] as number[], duckdb: [] as number[] };
  for (let run = 0; run < options.runs; run++) {
    times.freshet.push(await timeFreshet(item, directory));
    if (item.plain) times.duckdb.push(await timeDuckDB(item.plain(literal(unglobbed(path)))));
  }
  const megabytes = (await stat(path)).size / 1e6;
  results.push({ item, megabytes, freshet: median(times.freshet), duckdb: median(times.duckdb) });
}

const json = results[0] as (typeof results)[number];
printTable(
  `${whole(options.rows)} rows, median of ${options.runs}`,
  ['format', 'MB', 'rows/s', 'MB/s', 'compared with', 'its MB/s', 'ratio', 'target'],
  results.map(({ item, megabytes, freshet, duckdb }) => {
    const [peer, rate, target] = item.plain
      ? ['DuckDB', megabytes / duckdb, 0.5]
      : item.rejected
        ? ['clean json', megabytes / json.freshet, 0.5]
        : ['DuckDB on json', json.megabytes / json.duckdb, 0.25];
    const figures = [megabytes, options.rows / freshet, megabytes / freshet].map(whole);
    return [item.name, ...figures, peer, whole(rate), (megabytes / freshet / rate).toFixed(2), target.toFixed(2)];
  }),
);
