import { withDuckDB } from './harness.ts';

/** Throws unless two SELECTs give the same rows, each as many times, and at least one. */
export async function assertSameRows(what: string, actual: string, expected: string): Promise<void> {
  const { rows, missing, extra } = await withDuckDB((duckdb) =>
    duckdb.row<{ rows: bigint; missing: bigint; extra: bigint }>(`
      SELECT count(*) AS rows, count(*) FILTER (surplus < 0) AS missing, count(*) FILTER (surplus > 0) AS extra
      FROM (
        SELECT * EXCLUDE (side), sum(side) AS surplus
        FROM (SELECT *, 1 AS side FROM (${actual}) UNION ALL SELECT *, -1 FROM (${expected}))
        GROUP BY ALL)`),
  );
  if (missing || extra || !rows) throw new Error(`${what}: of ${rows} rows, ${missing} are missing and ${extra} extra`);
}
