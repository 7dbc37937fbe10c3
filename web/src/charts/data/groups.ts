import type { Field } from '../../../../src/dashboards/model.ts';
import { formatNumber } from '../../format/numbers.ts';
import type { Formatter } from '../../format/values.ts';
import type { Row } from '../../live/connection.ts';
import { byName, foldedIn, keyOf } from './categories.ts';
import { extent, numberOf } from './numbers.ts';

export interface Group {
  name: string;
  rows: Row[];
  /** It holds all the categories that are too small for a group of their own. */
  rest: boolean;
}

interface Choice {
  most: number;
  /** What makes a category large; without it, the number of its rows. */
  size?: Field;
  /** The smaller categories make one group. Otherwise they are left out. */
  fold: boolean;
  /** The names that were chosen last time. */
  shown: string[];
}

/** Two categories of about one size would otherwise take turns on the chart. */
const incumbentsEdge = 1.2;

/** The rows of the largest categories, by name, so that they keep their places as their sizes change. */
export function splitRows(
  rows: Row[],
  by: Field,
  format: Formatter,
  choice: Choice,
): { groups: Group[]; note?: string } {
  const { most, size, fold, shown } = choice;
  const found = new Map<string | null, Group>();
  // The server may have folded the smallest already.
  const isRest = (row: Row): boolean => Boolean(row._rest || foldedIn(row, by));
  const summed = rows.filter(isRest);
  const [, others] = extent(rows.map((row) => numberOf(row._others) ?? foldedIn(row, by)));
  for (const row of rows) {
    if (isRest(row)) continue;
    const key = keyOf(row[by.name]);
    const group = found.get(key);
    if (group) group.rows.push(row);
    else found.set(key, { name: format.label(row, [by]), rows: [row], rest: false });
  }
  const sorted = (groups: Group[]): Group[] => groups.sort((a, b) => byName(a.name, b.name));
  if (found.size <= most && others === 0) return { groups: sorted([...found.values()]) };

  const weigh = ({ name, rows: own }: Group): number => {
    const total = own.reduce((sum, row) => sum + (size ? Math.abs(numberOf(row[size.name]) ?? 0) : 1), 0);
    return (size?.additive === false ? total / own.length : total) * (shown.includes(name) ? incumbentsEdge : 1);
  };
  const ranked = [...found.values()]
    .map((group) => ({ group, weight: weigh(group) }))
    .sort((a, b) => b.weight - a.weight || byName(a.group.name, b.group.name))
    .map(({ group }) => group);
  const smaller = ranked.splice(fold ? most - 1 : most);
  if (!fold) return { groups: sorted(ranked), note: `The ${most} largest of ${formatNumber(found.size + others)}` };
  const name = `${formatNumber(smaller.length + others)} others`;
  const rest = { name, rows: smaller.flatMap((group) => group.rows).concat(summed), rest: true };
  return { groups: [...sorted(ranked), rest] };
}
