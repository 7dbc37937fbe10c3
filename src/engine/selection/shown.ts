import type { ReadOptions } from '../../api.ts';
import { identifier } from '../../sql/quote.ts';
import type { Syntax } from '../../sql/syntax.ts';
import type { Bounds } from './period.ts';
import { type Origin, selectionOf } from './selection.ts';

/** A read as a SELECT that a user could run. A query's `parameters` hold SQL. */
export async function shownSql(
  syntax: Syntax,
  origin: Origin,
  options: ReadOptions,
  bounds: Bounds | undefined,
  parameters?: ReadonlyMap<string, string>,
): Promise<string> {
  const { name, columns, window } = origin;
  const nameOf = (field: string): string => columns.find((column) => column.field === field)?.name ?? '';
  const numbered = !!options.order?.some((term) => /^-?_id$/.test(term));
  const visible: Origin = {
    ...origin,
    columns: columns.map((column) => ({ ...column, field: column.name })),
    window: window && {
      ...window,
      fields: { start: nameOf(window.fields.start), end: nameOf(window.fields.end), at: '' },
    },
    identity: numbered ? ['_id'] : [],
    order: '',
  };
  const values = [...(parameters ?? [])].map(([parameter, value]) => `${identifier(parameter)} := ${value}`);
  const relation = name.startsWith('freshet.') ? name : identifier(name) + (parameters ? `(${values.join(', ')})` : '');
  const from = numbered ? `(SELECT *, row_number() OVER () AS _id FROM ${relation})` : relation;
  const selection = await selectionOf(syntax, visible, options, bounds);
  return selection.select(from) + (options.limit === undefined ? '' : `\nLIMIT ${options.limit}`);
}
