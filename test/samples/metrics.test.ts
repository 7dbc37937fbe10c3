import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { open } from '../../src/index.ts';
import { folder } from '../cli/folder.ts';
import { until } from '../connectors/host.ts';
import { freePort, sendUdp } from '../connectors/peers.ts';

const lines = (name) => readFileSync(join(process.env.FRESHET_SAMPLES, name), 'utf8').trimEnd().split('\n');

test("the metrics example reads logstash-gelf's datagrams, and a counter as Spark reports it", async () => {
  const port = await freePort('udp');
  const freshet = await open('examples/metrics', { data: folder(), env: { GELF_PORT: String(port) } });
  onTestFinished(() => freshet.close());
  const rows = async (name, options) => (await freshet.read(name, options)).rows;
  await freshet.start();
  const datagrams = lines('gelf/logstash-gelf-1.1-udp.b64').map((line) => Buffer.from(line, 'base64'));
  await sendUdp(port, datagrams);
  await until(async () => expect(await rows('search_logs')).toHaveLength(137));

  expect(await rows('runs')).toMatchObject([{ foo: 41, nonfoo: 59 }]);
  const { rows: types } = await freshet.query('SELECT type, count(*) AS n FROM metrics GROUP BY ALL');
  const counts = Object.fromEntries(types.map(({ type, n }) => [type, n]));
  expect(counts).toEqual({ GAUGE: 112, COUNTER: 8, HISTOGRAM: 4, METER: 4, TIMER: 4 });
  const notNumbers = (await rows('metrics')).filter(({ value }) => value === null).map(({ pairs }) => pairs.value);
  expect(notNumbers).toEqual(expect.arrayContaining(['NaN', 'null', 'RUNNING', '[]', '[a.txt, b.txt]']));

  // A timer's line is longer than a short message. The run's own log file has it whole.
  const timer = lines('metrics/dropwizard-3.2-slf4j.log').findLast((line) => line.includes('type=TIMER'));
  const pairs = Object.fromEntries([...timer.matchAll(/(\w+)=([^,]+)/g)].map((match) => match.slice(1)));
  const [{ name: metric }] = await rows('final_values', { where: { type: 'TIMER' } });
  const statistics = await rows('statistics', { parameters: { metric }, order: ['timestamp'] });
  for (const name of ['min', 'p99', 'm15']) {
    expect(statistics.findLast(({ statistic }) => statistic === name).value).toBe(Number(pairs[name]));
  }
  const search = { parameters: { pattern: 'MetricsPipeline.*foo' }, where: { thread: 'main' } };
  expect(await rows('search_logs', search)).toHaveLength(2);

  const [short_message] = lines('metrics/spark-beam-gauge.log')[0].match(/type=.*/);
  await sendUdp(port, [JSON.stringify({ short_message, _uuid: 'spark' })]);
  await until(async () => expect(await rows('runs', { where: { uuid: 'spark' } })).toMatchObject([{ foo: 41 }]));
  expect(await rows('freshet.rejects')).toEqual([]);
});
