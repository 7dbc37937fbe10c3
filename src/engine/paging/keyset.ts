// Paging by the values that rows are sorted by. It needs no state, and holds while those values cannot change.
import type { ReadOptions } from '../../api.ts';
import type { RelationPlan } from '../../plan/catalog.ts';
import { identifier } from '../../sql/quote.ts';
import { isNumeric, isTemporal } from '../../sql/types.ts';
import { columnFinder } from '../selection/columns.ts';
import type { Origin } from '../selection/selection.ts';

export interface SortTerm {
  field: string;
  type: string;
  descending: boolean;
}

/** The types whose text reads back as the same value. */
const travels = (type: string): boolean =>
  isNumeric(type) || isTemporal(type) || /^(VARCHAR|BOOLEAN|UUID|BLOB|TIME|INTERVAL|ENUM\(.*\))$/s.test(type);

/** The whole order of a read, if no row can move in it. */
export function keysetOf(
  plan: RelationPlan,
  origin: Origin,
  { order = [], summary }: ReadOptions,
): SortTerm[] | undefined {
  const { types, appendOnly } = plan.shape;
  const find = columnFinder(origin.name, origin.columns);
  if (summary || origin.columns.some(({ name }) => name === '_id')) return undefined;
  const asked = order.flatMap((term) => {
    const name = term.replace(/^-/, '');
    const fields = name === '_id' ? origin.identity : [find(name, 'to order by').field];
    return fields.map((field) => ({ field, descending: name !== term }));
  });
  const terms: SortTerm[] = [];
  const settled = (): boolean => origin.identity.every((part) => terms.some(({ field }) => field === part));
  // A view's own ORDER BY comes between these two, unless the first leave it no ties to break.
  for (const term of [
    ...asked,
    ...(origin.order ? [] : origin.identity.map((field) => ({ field, descending: false }))),
  ]) {
    if (!settled() && !terms.some(({ field }) => field === term.field))
      terms.push({ ...term, type: types[term.field] ?? '' });
  }
  const fixed = terms.every(({ field, type }) => travels(type) && (appendOnly || origin.identity.includes(field)));
  return fixed && settled() && terms.length > 0 ? terms : undefined;
}

/** SQL for a row's sort values, and for the JSON texts of such a value. */
export function placeSql(terms: SortTerm[]): { value: string; json(value: string): string } {
  return {
    value: `{${terms.map(({ field }, index) => `t${index}: ${identifier(field)}`).join(', ')}}`,
    json: (value) =>
      `to_json([${terms.map(({ type }, index) => textOf(`(${value}).t${index}`, type)).join(', ')}])::VARCHAR`,
  };
}

/** In UTC, since the text of a zone's offset leaves out the seconds that old ones have. */
function textOf(value: string, type: string): string {
  return type === 'TIMESTAMP WITH TIME ZONE'
    ? `coalesce(make_timestamp(epoch_us(${value})) || '+00', ${value}::VARCHAR)`
    : `${value}::VARCHAR`;
}

/** A condition for the rows after a place, whose `values` are SQL. NULLs come last in both directions. */
export function rowsAfter(terms: SortTerm[], values: (string | null)[]): string {
  return terms.reduceRight((tie, { field, descending }, index) => {
    const [name, value] = [identifier(field), values[index]];
    if (value === null) return `(${name} IS NULL AND ${tie})`;
    return `(${name} ${descending ? '<' : '>'} ${value} OR ${name} IS NULL OR (${name} = ${value} AND ${tie}))`;
  }, 'false');
}
