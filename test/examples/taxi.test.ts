import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import simulator from '../../examples/taxi/simulator/main.ts';
import { header, rideLines } from '../../examples/taxi/simulator/rides.ts';
import { eventually, rowsOf, start } from '../cli/binary.ts';
import { folder } from '../cli/folder.ts';
import { expectLakeOf } from './lake.ts';
import { simulated } from './stage.ts';

test('the job, killed while it reads and again while it writes, resumes and gives the lake of plain DuckDB', async () => {
  const total = 6000;
  // One year keeps the lake to 60 partitions.
  const lines = rideLines(0, 8 * total)
    .match(/^2014.*\n/gm)
    .slice(0, total);
  const root = folder({
    'in/1.csv': header + lines.slice(0, total / 2).join(''),
    'in/2.csv': header + lines.slice(total / 2).join(''),
  });
  const [data, lake, csv] = ['data', 'lake', 'in/*.csv'].map((name) => join(root, name));
  const job = () => start('.', ['run', 'examples/taxi', '--once', '--data', data], { RIDES_CSV: csv, LAKE: lake });
  const holds = (path, name) =>
    existsSync(path) && readdirSync(path, { recursive: true }).some((entry) => name.test(entry));

  for (const begun of [() => holds(data, /^(log|history)\/./), () => holds(lake, /pickup_year_month=.*\.parquet$/)]) {
    const running = job();
    await eventually(() => expect(begun()).toBe(true));
    expect((await running.stop('SIGKILL')).status).toBeNull();
  }
  expect(await job().ended).toMatchObject({ status: 0 });

  const accepted = await expectLakeOf(csv, lake);
  expect(accepted).toBeGreaterThan(0.95 * total);
  expect(await rowsOf('.', 'FROM quality', '--project', 'examples/taxi', '--data', data)).toMatchObject([
    { accepted, rejected: total - accepted },
  ]);
});

test('the simulator gives six and a half years of rides with their dirt, and goes on', async () => {
  const { client } = await simulated('taxi', simulator, { LAKE: 'off' });
  const [first] = await client.rows('queries/totals');
  expect(first.months).toBe(78);
  const fields = new Set((await client.rows('views/failures')).map(({ field }) => field));
  expect([...fields]).toEqual(expect.arrayContaining(['key', 'fare_amount', 'passenger_count', 'pickup_longitude']));
  await eventually(async () => expect((await client.rows('queries/totals'))[0].rides).toBeGreaterThan(first.rides));
});
