import { useMemo } from 'react';
import type { Failure } from '../live/connection.ts';
import { useFeed, useRows, useStore } from '../live/hooks.ts';
import { type Part, partId } from './parts.ts';

export const metrics = 'freshet.metrics';

/** A row of freshet.metrics. What does not apply to its part is null. */
export interface Sample {
  ts: string;
  kind: string;
  name: string;
  seconds: number;
  rows_per_second: number | null;
  step_ms: number | null;
  lag_ms: number | null;
  watermark_lag_ms: number | null;
  memory_bytes: number | null;
  cpu_pct: number | null;
  error: string | null;
}

/** By part, oldest first. */
export type Samples = ReadonlyMap<string, Sample[]>;

export const processId = partId('process', 'freshet');

const kept = 24;

/** The last two minutes or so of each part, from one subscription. */
export function useSamples(parts: Part[]): { samples: Samples; failure?: Failure } {
  const measured = parts.filter(({ kind }) => kind !== 'source' && kind !== 'query').length + 1;
  const feed = useFeed({ name: metrics, order: ['-_id'], limit: measured * kept });
  const rows = useRows(feed) as unknown as Sample[];
  const samples = useMemo(() => {
    const byPart = new Map<string, Sample[]>();
    for (const row of rows.toSorted((a, b) => a.ts.localeCompare(b.ts))) {
      const id = partId(row.kind, row.name);
      byPart.set(id, [...(byPart.get(id) ?? []), row]);
    }
    return byPart;
  }, [rows]);
  return { samples, failure: useStore(feed, (state) => state.failure) };
}
