import type { RelationInfo, Summary } from '../../../../src/api.ts';
import type { Formatter } from '../../format/values.ts';

/** What is known about a chart's rows, besides their values. Times are in epoch milliseconds. */
export interface Setting {
  relation: RelationInfo;
  format: Formatter;
  /** The present, as of the rows. It stands still while they are stale. */
  now: number;
  /** The range that the rows were asked for. A `live` one ends at the present. */
  range?: { column?: string; from?: number; to: number; live: boolean };
  summary?: Summary;
  /** The rows reached their limit. Either the `oldest` are missing, or `any` may be. */
  cut?: 'oldest' | 'any';
}
