import { createHash } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { literal, unglobbed } from '../../src/sql/quote.ts';
import { cached, execute, measure, root } from '../harness.ts';
import type { Engine } from './engine.ts';
import { disorderSeconds, type Sightings, sightings } from './sightings.ts';
import type { Workload } from './workloads.ts';

// docs/performance.md gives the reason for each setting.
const cores = availableParallelism();
const warmUpEvents = 2_000_000;
const jvm = [
  `-Xms${2 * cores}g`,
  `-Xmx${2 * cores}g`,
  '-XX:+UseParallelGC',
  '--add-opens=java.base/java.util=ALL-UNNAMED',
  '--add-opens=java.base/java.lang=ALL-UNNAMED',
];
const settings = `
  parallelism.default=${cores}
  pipeline.object-reuse=true
  state.backend.type=hashmap
  taskmanager.memory.managed.size=${256 * cores}m
  table.optimizer.agg-phase-strategy=TWO_PHASE
  table.local-time-zone=UTC
  rest.address=127.0.0.1
  rest.bind-address=127.0.0.1
  jobmanager.bind-host=127.0.0.1
  taskmanager.bind-host=127.0.0.1`;
const parquet = `
  'format' = 'parquet', 'parquet.compression' = 'UNCOMPRESSED', 'parquet.enable.dictionary' = 'false',
  'parquet.write.int64.timestamp' = 'true', 'parquet.timestamp.time.unit' = 'millis', 'parquet.utc-timezone' = 'true'`;

export const flink: Engine = async (workload, input, directory) => {
  const warmUp = await sightings(Math.min(input.events, warmUpEvents));
  const files = {
    'settings.properties': settings,
    'warm-up.sql': script(workload, warmUp, join(directory, 'warm-up')),
    'job.sql': script(workload, input, join(directory, 'out')),
  };
  for (const [name, text] of Object.entries(files)) await writeFile(join(directory, name), text);
  const java = ['java', ...jvm, '-cp', join(await install(), '*'), join(root, 'bench/flink/Launcher.java')];
  const { stdout, peakBytes } = await measure(directory, [...java, ...Object.keys(files)]);
  const parts = literal(`${unglobbed(directory)}/out/part-*`);
  const result = workload.flinkRetracts ? replayed(parts) : `read_parquet(${parts})`;
  return { seconds: Number(stdout) / 1000, peakBytes, result };
};

async function install(): Promise<string> {
  const pom = join(root, 'bench/flink/pom.xml');
  const edition = createHash('sha256')
    .update(await readFile(pom))
    .digest('hex')
    .slice(0, 8);
  // Flink's own POMs name repositories other than Maven Central, which it does not need.
  const maven = ['-B', '-q', '--ignore-transitive-repositories', '-f', pom, 'dependency:copy-dependencies'];
  return cached(`flink-${edition}`, (jars) => execute('mvn', [...maven, `-DoutputDirectory=${jars}`]));
}

function script(workload: Workload, input: Sightings, output: string): string {
  const windowed = workload.flink.includes('DESCRIPTOR');
  const columns = Object.entries(workload.columns).map(([name, type]) => `${name} ${type}`);
  return `
    CREATE TABLE sightings (
      id BIGINT, name STRING, family STRING, lat DOUBLE, lon DOUBLE, \`timestamp\` BIGINT,
      ts AS TO_TIMESTAMP_LTZ(\`timestamp\`, 3)
      ${windowed ? `, WATERMARK FOR ts AS ts - INTERVAL '${disorderSeconds}' SECOND` : ''}
    ) WITH ('connector' = 'filesystem', 'path' = ${literal(input.parts)}, 'format' = 'json');
    CREATE TABLE results (${columns.join(', ')}) WITH (
      'connector' = 'filesystem', 'path' = ${literal(output)},
      ${workload.flinkRetracts ? `'format' = 'debezium-json'` : parquet});
    INSERT INTO results ${workload.flink}`;
}

/** The rows that a change log leaves. */
function replayed(files: string): string {
  return `(
    SELECT unnest(image) FROM (SELECT coalesce(after, before) AS image, op FROM read_json(${files}, sample_size = -1))
    GROUP BY image HAVING sum(if(op = 'd', -1, 1)) > 0)`;
}
