import type { Column } from '../../sql/database.ts';
import { identifier } from '../../sql/quote.ts';

export interface Largest {
  x: Column;
  ys: Column[];
  by: Column;
  count: number;
  /** The values of `by` are ranked by their sums, and else by their means. */
  additive: boolean;
  /** The other values are summed for each `x`, and else left out. */
  rest: boolean;
}

export const largestColumns: Column[] = [
  { name: '_rest', type: 'BOOLEAN' },
  { name: '_others', type: 'BIGINT' },
];

/**
 * The rows of the largest values of `by`. A sum of the others takes the place, and so the key, of one of its rows.
 * Only each value's last row counts the others, so that a new one changes few rows.
 */
export function largestRows(rows: string, { x, ys, by, count, additive, rest }: Largest): string {
  const place = identifier(x.name);
  const category = identifier(by.name);
  const amounts = ys.map(({ name }) => identifier(name));
  const size = amounts.map((y) => `${additive ? 'sum' : 'avg'}(abs(${y}::DOUBLE))`).join(' + ');
  const joined = `FROM __all JOIN __ranks ON ${category} IS NOT DISTINCT FROM __by`;
  const sums = amounts.map((y) => `sum(${y}) OVER (PARTITION BY ${place}) AS ${y}`).join(', ');
  const others = `
UNION ALL SELECT __all.* REPLACE (${sums}), true, 0 ${joined} WHERE __rank > ${count}
QUALIFY row_number() OVER (PARTITION BY ${place} ORDER BY __all) = 1`;
  return `WITH __all AS NOT MATERIALIZED (${rows}), __ranks AS MATERIALIZED (
  SELECT ${category} AS __by, max(${place}) AS __last, count(*) OVER () AS __values,
    row_number() OVER (ORDER BY ${size} DESC NULLS LAST, ${category}) AS __rank
  FROM __all GROUP BY ${category}
)
SELECT __all.*, false AS _rest, if(${place} = __last, greatest(__values - ${count}, 0), 0) AS _others
${joined} WHERE __rank <= ${count}${rest ? others : ''}`;
}
