import type { Cost } from '../harness.ts';
import type { Sightings } from './sightings.ts';
import type { Workload } from './workloads.ts';

export interface Run extends Cost {
  /** A DuckDB table function that reads what the engine wrote. */
  result: string;
}

/** Runs a workload in an empty folder. */
export type Engine = (workload: Workload, input: Sightings, directory: string) => Promise<Run>;
