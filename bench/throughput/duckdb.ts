import { join } from 'node:path';
import { literal, unglobbed } from '../../src/sql/quote.ts';
import { measure, parquetUnder, root } from '../harness.ts';
import type { Engine } from './engine.ts';

/** The limit: one statement over the whole file, with no checks, no history and nothing kept for later rows. */
export const duckdb: Engine = async (workload, input, directory) => {
  const columns = `{id: 'BIGINT', name: 'VARCHAR', family: 'VARCHAR', lat: 'DOUBLE', lon: 'DOUBLE', timestamp: 'BIGINT'}`;
  const sql = `
    SET preserve_insertion_order = false;
    COPY (
      WITH sightings AS (
        SELECT *, make_timestamp_ms(timestamp) AS ts
        FROM read_ndjson(${literal(unglobbed(input.file))}, columns = ${columns}))
      ${workload.duckdb}
    ) TO ${literal(join(directory, 'result.parquet'))}`;
  const run = await measure(directory, [process.execPath, join(root, 'bench/throughput/one-shot.mjs'), sql]);
  return { seconds: Number(run.stdout) / 1000, peakBytes: run.peakBytes, result: parquetUnder(directory) };
};
