import type { Field, Panel } from '../../../src/dashboards/model.ts';
import type { Totals } from '../../../src/summary.ts';

export function namesOf(fields: (Field | undefined)[]): string[] {
  return [...new Set(fields.flatMap((field) => field?.name ?? []))];
}

/** One row for each of `places`, which still has `columns` and what the panel's order and click need. */
export function totalsOf(
  panel: Panel,
  places: (Field | undefined)[],
  amounts: Field[],
  columns: string[],
): Totals | undefined {
  const [by, measured] = [namesOf(places), namesOf(amounts)];
  const sorted = panel.order.map((term) => term.replace(/^-/, ''));
  if (measured.some((name) => by.includes(name)) || sorted.includes('_id')) return undefined;
  const sums = namesOf(amounts.filter(({ additive }) => additive));
  const needed = new Set([...columns, ...Object.values(panel.click), ...sorted]);
  return {
    kind: 'totals',
    by,
    sums,
    means: measured.filter((name) => !sums.includes(name)),
    least: [...needed].filter((name) => !by.includes(name) && !measured.includes(name)),
  };
}
