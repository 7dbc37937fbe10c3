import { FreshetError } from '../../error.ts';
import type { Column } from '../../sql/database.ts';
import { identifier } from '../../sql/quote.ts';
import type { Totals } from '../../summary.ts';

interface Finders {
  named(name: string): Column;
  amount(name: string): Column;
}

interface Grouped {
  reads: string[];
  result: { columns: Column[]; key: string[] };
  select(rows: string): string;
}

export function totals(summary: Totals, { named, amount }: Finders): Grouped {
  const { by: groups, sums = [], means = [], least = [], top } = summary;
  const by = groups.map(named);
  const kept = least.map(named);
  const amounts = [...sums, ...means].map((name, index) => ({ ...amount(name), mean: index >= sums.length }));
  const reads = [...by, ...amounts, ...kept].map(({ name }) => name);
  const twice = reads.find((name, index) => reads.indexOf(name) !== index);
  if (twice !== undefined) throw new FreshetError('invalid', `the totals name "${twice}" more than once`);
  const folded = by.flatMap(({ name }, index) =>
    top?.of.some((other) => named(other).name === name) ? { name: `_others_${name}`, index } : [],
  );

  // The inner statements use names of their own, which no column's can clash with.
  const cells = [
    ...by.map(({ name }, index) => `${identifier(name)} AS by${index}`),
    ...amounts.flatMap(({ name }, index) => {
      const value = `${identifier(name)}::DOUBLE`;
      const finite = `(${value}) FILTER (isfinite(${value}))`;
      return [`fsum${finite} AS sum${index}`, `count${finite} AS count${index}`];
    }),
    ...kept.map(({ name }, index) => `min(${identifier(name)}) AS least${index}`),
    'count(*) AS n',
  ];
  const size = amounts.map(({ mean }, index) => `coalesce(${mean ? 'avg' : 'sum'}(abs(${cellValue(mean, index)})), 0)`);
  const ranks = folded.map(
    ({ index }) => `
JOIN (
  SELECT by${index} AS value${index},
    if(row_number() OVER (ORDER BY ${size.join(' + ') || 'sum(n)'} DESC, by${index}) > ${top?.count}, count(*) OVER () - ${top?.count}, 0) AS others${index}
  FROM __cells GROUP BY by${index}
) ON by${index} IS NOT DISTINCT FROM value${index}`,
  );
  const places = by.map((_, index) =>
    folded.some((other) => other.index === index) ? `CASE WHEN others${index} = 0 THEN by${index} END` : `by${index}`,
  );
  const list = [
    ...places,
    ...folded.map(({ index }) => `others${index}`),
    ...amounts.map(({ mean }, index) => `fsum(sum${index})${mean ? ` / sum(count${index})` : ''}`),
    ...kept.map((_, index) => `min(least${index})`),
    'sum(n)::BIGINT',
  ];
  const key = [...by, ...folded.map(({ name }) => ({ name, type: 'BIGINT' }))];
  const values = [...amounts.map(({ name }) => ({ name, type: 'DOUBLE' })), ...kept, { name: '_rows', type: 'BIGINT' }];
  const columns = [...key, ...values].map(({ name, type }) => ({ name, type }));
  const first = (count: number): string => Array.from({ length: count }, (_, index) => index + 1).join(', ');
  return {
    reads,
    result: { columns, key: key.map(({ name }) => name) },
    select: (rows) => `WITH __cells AS (SELECT ${cells.join(', ')} FROM (${rows}) GROUP BY ${first(by.length)})
SELECT * FROM (
SELECT ${list.join(', ')} FROM __cells${ranks.join('')}
GROUP BY ${first(key.length)}
) AS __totals(${columns.map(({ name }) => identifier(name)).join(', ')})`,
  };
}

function cellValue(mean: boolean, index: number): string {
  return mean ? `sum${index} / count${index}` : `sum${index}`;
}
