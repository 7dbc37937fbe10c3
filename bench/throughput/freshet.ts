import { join } from 'node:path';
import { literal } from '../../src/sql/quote.ts';
import { parquetUnder, runOnce } from '../harness.ts';
import type { Engine } from './engine.ts';
import { disorderSeconds } from './sightings.ts';
import type { Workload } from './workloads.ts';

/** The stream `sightings`, with the given `WITH` clause, and the view `result`. */
export function pipeline(workload: Workload, connector = ''): string {
  return `
    CREATE STREAM sightings (
      id BIGINT, name VARCHAR, family VARCHAR, lat DOUBLE, lon DOUBLE, timestamp TIMESTAMPTZ,
      WATERMARK FOR timestamp AS timestamp - INTERVAL ${disorderSeconds} SECOND
    ) ${connector};
    CREATE VIEW result AS ${workload.freshet};`;
}

export const freshet: Engine = async (workload, input, directory) => {
  const connector = `WITH (connector = 'file', path = ${literal(input.file)})`;
  const sink = `CREATE SINK lake FROM result WITH (connector = 'lake', path = 'out');`;
  const cost = await runOnce(directory, `${pipeline(workload, connector)}\n${sink}`);
  return { ...cost, result: parquetUnder(join(directory, 'out')) };
};
