// What the options of a read make of some rows, as SQL.
import type { ReadOptions } from '../../api.ts';
import type { Shape } from '../../plan/stages.ts';
import type { Column } from '../../sql/database.ts';
import { identifier, literal } from '../../sql/quote.ts';
import type { Syntax } from '../../sql/syntax.ts';
import { causeOf, holdsRejects } from './causes.ts';
import { columnFinder, type StoredColumn } from './columns.ts';
import { type Bounds, boundConditions } from './period.ts';
import { searchConditions } from './search.ts';
import { summarizer } from './summaries.ts';
import { typedValue } from './values.ts';

/** Rows to select from. */
export interface Origin {
  name: string;
  columns: StoredColumn[];
  key: string[];
  window?: Shape['window'];
  /** The fields that put rows in their order of arrival. */
  identity: string[];
  /** Its own ORDER BY. */
  order: string;
  /** Its rows come in the order of `identity`. */
  sorted?: boolean;
}

export interface Selection {
  columns: Column[];
  key: string[];
  /** The columns that it reads, and the conditions on each row. Only `since` changes as time passes. */
  picked: StoredColumn[];
  where: string[];
  since: string | undefined;
  /** `from` is a table or a subquery. `id` is SQL for a hidden id, if one is to be added. */
  select(from: string, id?: string): string;
}

export async function selectionOf(
  syntax: Syntax,
  origin: Origin,
  options: ReadOptions,
  bounds: Bounds | undefined,
): Promise<Selection> {
  const find = columnFinder(origin.name, origin.columns);
  const summary = options.summary && summarizer(options.summary, find, origin);
  const own = summary && 'key' in summary.result ? summary.result : undefined;
  const asked = (own ? summary?.reads : options.columns)?.map((name) => find(name, 'to select')) ?? origin.columns;
  const needed = own ? [] : [...origin.key, ...(summary?.reads ?? [])];
  const picked = origin.columns.filter((column) => asked.includes(column) || needed.includes(column.name));

  const where = searchConditions(options.search ?? '', asked, origin.columns);
  for (const [name, text] of Object.entries(options.where ?? {})) {
    if (name === '_cause' && holdsRejects(origin.name)) {
      where.push(`${causeOf(identifier(find('reason', 'to filter by').field))} = ${literal(text)}`);
      continue;
    }
    const { field, type } = find(name, 'to filter by');
    where.push(`${identifier(field)} = ${await typedValue(syntax, text, type, `the value of "${name}"`)}`);
  }
  const timed = options.range?.column === undefined ? undefined : find(options.range.column, 'for a range');
  const { since, until } = bounds && timed ? boundConditions(bounds, timed, origin.window) : {};
  if (until) where.push(until);
  const conditions = [...where, ...(since ? [since] : [])].join(' AND ');
  const list = picked.map(({ name, field }) => identifier(field) + (field === name ? '' : ` AS ${identifier(name)}`));
  const visible = (from: string, id: string | undefined): string =>
    `SELECT ${[...list, ...(id ? [`${id} AS _id`] : [])].join(', ')}\nFROM ${from}${conditions && `\nWHERE ${conditions}`}`;
  const common = { picked, where, since, key: own?.key ?? origin.key };
  const publicColumns = picked.map(({ name, type }) => ({ name, type }));

  if (!summary) {
    const fieldsOf = (name: string): string[] => (name === '_id' ? origin.identity : [find(name, 'to order by').field]);
    const sorting = [...orderTerms(options.order ?? [], fieldsOf), origin.order, ...origin.identity].filter(Boolean);
    const orderBy = sorting.length > 0 ? `\nORDER BY ${sorting.join(', ')}` : '';
    return {
      ...common,
      columns: publicColumns,
      select: (from, id) => visible(from, id) + (origin.sorted && !id && !options.order?.length ? '' : orderBy),
    };
  }
  const columns = 'key' in summary.result ? summary.result.columns : [...publicColumns, ...summary.result.added];
  const findResult = columnFinder(
    origin.name,
    columns.map((column) => ({ ...column, field: column.name })),
  );
  const terms = [...(options.order ?? []), ...summary.order, ...common.key.filter((name) => name !== '_id')];
  const orderBy = orderTerms(terms, (name) => [findResult(name, 'to order by').field]).join(', ');
  return { ...common, columns, select: (from, id) => `${summary.select(visible(from, id))}\nORDER BY ${orderBy}` };
}

function orderTerms(order: string[], fieldsOf: (name: string) => string[]): string[] {
  return order.flatMap((term) =>
    fieldsOf(term.replace(/^-/, '')).map((field) => identifier(field) + (term.startsWith('-') ? ' DESC' : '')),
  );
}
