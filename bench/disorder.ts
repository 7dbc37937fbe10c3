import { join } from 'node:path';
import { program } from 'commander';
import { literal, unglobbed } from '../src/sql/quote.ts';
import { assertSameRows } from './compare.ts';
import { type Cost, cached, cachePath, parquetUnder, runOnce, withDuckDB } from './harness.ts';
import { countOption } from './options.ts';
import { below } from './random.ts';
import { median, printTable, whole } from './report.ts';

const repeats = 3;
const greatestRatio = 2;
const sevenYears = (Date.UTC(2016, 0, 1) - Date.UTC(2009, 0, 1)) / 1000;
const units = ['hour', 'month'];
const totals = 'count(*) AS rides, sum(fare) AS fares';
const orders = { sorted: 'ts, id', shuffled: 'id' };

const { rows } = program
  .description('Whether rows in random time order cost about what the same rows cost sorted.')
  .addOption(countOption('--rows', 'the size of the input', 5_000_000))
  .parse()
  .opts<{ rows: number }>();

const data = await cached(`rides-${rows}`, (directory) =>
  withDuckDB(async (duckdb) => {
    const rides = `
      SELECT id, TIMESTAMP '2009-01-01' + to_seconds(${below(sevenYears, 'id', 'time')}) AS ts,
        (250 + ${below(5000, 'id', 'fare')}) * 0.01 AS fare
      FROM range(${rows}) AS numbers(id)`;
    for (const [name, order] of Object.entries(orders)) {
      await duckdb.run(`COPY (${rides} ORDER BY ${order}) TO ${literal(join(directory, `${name}.csv`))}`);
    }
  }),
);

const costs: Record<keyof typeof orders, Cost[]> = { sorted: [], shuffled: [] };
for (let repeat = 0; repeat < repeats; repeat++) {
  for (const [name, list] of Object.entries(costs)) list.push(await run(name));
}
const seconds = (list: Cost[]): number => median(list.map((cost) => cost.seconds));
printTable(
  `${whole(rows)} rows over seven years, median of ${repeats} runs`,
  ['order', 'seconds', 'peak MB'],
  Object.entries(costs).map(([name, list]) => [
    name,
    seconds(list).toFixed(2),
    whole(Math.max(...list.map((cost) => cost.peakBytes)) / 1e6),
  ]),
);
const ratio = seconds(costs.shuffled) / seconds(costs.sorted);
console.log(`\nRatio: ${ratio.toFixed(2)}, of at most ${greatestRatio}. The results are equal.`);
if (ratio > greatestRatio) process.exitCode = 1;

async function run(order: string): Promise<Cost> {
  const directory = cachePath('runs', `disorder-${order}`);
  const cost = await runOnce(directory, pipeline(join(data, `${order}.csv`)));
  const rides = `read_csv(${literal(unglobbed(join(data, 'sorted.csv')))}, types = {fare: 'DECIMAL(8, 2)'})`;
  for (const unit of units) {
    await assertSameRows(
      `${order}, per ${unit}`,
      `SELECT window_start, window_end, rides, fares FROM ${parquetUnder(join(directory, 'out', unit))}`,
      `SELECT date_trunc('${unit}', ts) AS start, start + INTERVAL 1 ${unit}, ${totals} FROM ${rides} GROUP BY ALL`,
    );
  }
  return cost;
}

function pipeline(file: string): string {
  const views = units.map(
    (unit) => `
      CREATE VIEW per_${unit} AS
      SELECT window_start, window_end, ${totals} FROM TUMBLE(rides, ts, INTERVAL 1 ${unit})
      GROUP BY window_start, window_end;
      CREATE SINK lake_${unit} FROM per_${unit} WITH (connector = 'lake', path = 'out/${unit}');`,
  );
  return `
    CREATE STREAM rides (id BIGINT, ts TIMESTAMPTZ, fare DECIMAL(8, 2), WATERMARK FOR ts AS ts - INTERVAL 1 MINUTE)
    WITH (connector = 'file', path = ${literal(file)});
    ${views.join('')}`;
}
