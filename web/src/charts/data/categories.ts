import type { Field } from '../../../../src/dashboards/model.ts';
import { isNumeric, isTemporal } from '../../../../src/sql/types.ts';
import { formatNumber } from '../../format/numbers.ts';
import { exactText } from '../../format/values.ts';
import type { Row } from '../../live/connection.ts';
import { categoryAxis } from '../canvas/axis.ts';
import type { Dimension } from './dimension.ts';
import { extent, numberOf, sequence } from './numbers.ts';
import type { Setting } from './setting.ts';

export interface Arrangement {
  /** The order of texts. Numbers and times go by their value, unless `given` has the `rows`' order on purpose. */
  order: 'rows' | 'size' | 'name';
  given?: boolean;
  /** What makes a category large. */
  measures: Field[];
  /** The most texts that get a place of their own. The smaller ones are summed, if they can be, or else left out. */
  most: number;
}

interface Category {
  value: unknown;
  name: string;
  size: number;
}

/** Hours of the day and the like keep the places of those that are missing. */
const longestRun = 60;

export const byName = new Intl.Collator(undefined, { numeric: true }).compare;

/** What tells two categories apart: NULL is not the text "null". */
export function keyOf(value: unknown): string | null {
  return value == null ? null : exactText(value);
}

/** How many values of a column the server has folded into this row. */
export function foldedIn(row: Row, { name }: Field): number {
  return Number(row[`_others_${name}`] ?? 0);
}

/** Gives each value of a column a place. */
export function categories(field: Field, rows: Row[], { format }: Setting, arrangement: Arrangement): Dimension {
  const { order, given, measures, most } = arrangement;
  const ordinal = isNumeric(field.type) || isTemporal(field.type);
  const found = new Map<string | null, Category>();
  const add = (value: unknown): Category => {
    const name = ordinal && value != null ? format.value(value, field) : format.label({ [field.name]: value }, [field]);
    const category = { value, name, size: 0 };
    found.set(keyOf(value), category);
    return category;
  };
  let folded = 0;
  for (const row of rows) {
    folded ||= foldedIn(row, field);
    if (foldedIn(row, field)) continue;
    const category = found.get(keyOf(row[field.name])) ?? add(row[field.name]);
    for (const { name } of measures) category.size += Math.abs(numberOf(row[name]) ?? 0);
  }
  if (field.type.includes('INT') && !given) {
    const [low, high] = extent([...found.values()].map(({ value }) => numberOf(value)));
    const dense = high - low < Math.min(longestRun, found.size * 4) && Number.isSafeInteger(high);
    for (const value of dense ? sequence(low, high) : []) if (!found.has(keyOf(value))) add(value);
  }

  let list = [...found.values()];
  const bySize = (a: Category, b: Category): number => b.size - a.size || byName(a.name, b.name);
  const summable = measures.every(({ additive }) => additive);
  const small = new Set(ordinal || list.length <= most ? [] : list.toSorted(bySize).slice(summable ? most - 1 : most));
  list = list.filter((category) => !small.has(category));
  if (ordinal && !given) list.sort((a, b) => rankOf(a.value, field) - rankOf(b.value, field));
  else if (order !== 'rows') list.sort(order === 'size' ? bySize : (a, b) => byName(a.name, b.name));

  const places = new Map(list.map(({ value }, place) => [keyOf(value), place]));
  const rest = small.size > 0 && summable ? list.length : undefined;
  const names = [
    ...list.map(({ name }) => name),
    ...(rest === undefined ? [] : [`${formatNumber(small.size + folded)} others`]),
  ];
  return {
    axis: categoryAxis(names, ordinal, isNumeric(field.type) ? field.label : undefined),
    width: 1,
    place: (row) => (foldedIn(row, field) ? rest : (places.get(keyOf(row[field.name])) ?? rest)),
    name: (place) => `${isNumeric(field.type) ? `${field.label} ` : ''}${names[place]}`,
    exact: (place) => (place === rest ? (names[place] as string) : exactText(list[place]?.value ?? null)),
    between: (after = -1, before = names.length) => sequence(after + 1, before - 1),
    rest,
    note: small.size > 0 && !summable ? `The ${most} largest of ${formatNumber(found.size + folded)}` : undefined,
  };
}

function rankOf(value: unknown, { type }: Field): number {
  return (isTemporal(type) ? numberOf(Date.parse(String(value))) : numberOf(value)) ?? Number.MAX_VALUE;
}

/** Whether the rows come in an order that someone chose. A result without SQL is one that a person just ran. */
export function isSorted(order: string[], { relation, summary }: Setting): boolean {
  if (summary?.kind === 'totals') return order.length > 0;
  return (
    order.length > 0 || (relation.sql === undefined ? relation.kind === 'query' : /\border\s+by\b/i.test(relation.sql))
  );
}
