import type { DeclaredColumn } from '../formats/schema.ts';
import { checkConstraints, checkSteady, isColumn, isGenerated, nameOf } from './column-rules.ts';
import type { Context } from './context.ts';
import { Cursor } from './cursor.ts';
import type { Span } from './diagnostic.ts';
import { foreignInColumns, noteForeign } from './foreign.ts';
import { mistake } from './mistakes.ts';
import type { InputDefinition } from './model.ts';
import { checkColumnName } from './names.ts';
import type { Pieces, Scratch } from './scratch.ts';
import type { Statement } from './statements.ts';
import { indexOfPhrase, outermost, spanOf, sqlOf, type Token } from './tokens.ts';
import { callsIn } from './volatile.ts';
import { readWatermark } from './watermark.ts';

export interface Body extends Pick<InputDefinition, 'primaryKey' | 'watermark'> {
  columns: DeclaredColumn[];
  checks: string[];
}

interface CatalogColumn {
  name: string;
  type: string;
  notnull: boolean;
  /** The default, or a generated column's expression. */
  dflt_value: string | null;
  pk: boolean;
}

/** Reads the items between a stream's or a table's parentheses. Gives nothing if its columns are unknown. */
export async function readBody(statement: Statement, all: Token[][], context: Context): Promise<Body | undefined> {
  const { scratch, mistakes, macros } = context;
  const watermarks = all.filter((item) => indexOfPhrase(item, 'WATERMARK FOR') === 0);
  const items = all.filter((item) => !watermarks.includes(item));
  if (items.length === 0) throw mistake(statement.span, `"${statement.name}" has no columns`, 'declare at least one');
  if (!(await screen(items, context)) || callsIn(items.flat()).some(({ name }) => macros.broken.has(name))) return;
  const catalog = await createTable(items, context);
  if (!catalog) return;

  const columns: DeclaredColumn[] = [];
  for (const row of catalog) {
    const item = items.find((tokens) => isColumn(tokens) && nameOf(tokens).name === row.name) as Token[];
    const column = declare(row, item);
    columns.push(column);
    await mistakes.attempt(() => checkColumnName(nameOf(item)));
    if (column.default !== undefined) await mistakes.attempt(() => checkDefault(column, item, scratch));
  }
  const [first, second] = watermarks;
  if (second) mistakes.add(spanOf(second), `"${statement.name}" has two watermarks`, 'keep one');
  const watermark = first && (await mistakes.attempt(() => readWatermark(first, columns, scratch)));
  const primaryKey = catalog.filter((row) => row.pk).map((row) => row.name);
  return { columns, checks: items.flatMap(checksOf), primaryKey, ...(watermark ? { watermark } : {}) };
}

/** Notes what Freshet refuses, and says whether there was nothing. */
async function screen(items: Token[][], { mistakes, macros }: Context): Promise<boolean> {
  const before = mistakes.diagnostics.length;
  const generated = items.filter(isGenerated).map((item) => nameOf(item).name.toLowerCase());
  for (const item of items) {
    if (noteForeign(item.slice(1), foreignInColumns, mistakes)) continue;
    await mistakes.attempt(() => checkConstraints(item, generated));
    await mistakes.attempt(() => checkSteady(item, macros.unsteady));
  }
  return mistakes.diagnostics.length === before;
}

async function createTable(items: Token[][], context: Context): Promise<CatalogColumn[] | undefined> {
  const { scratch, mistakes } = context;
  const hint = 'write each column as: name TYPE, then any NOT NULL, DEFAULT value, CHECK (...) or AS (...)';
  const create = (parts: Pieces): Promise<unknown> =>
    scratch.rows(['CREATE OR REPLACE TABLE body (', ...parts.flatMap((part) => [part, ',\n']).slice(0, -1), ')'], hint);
  try {
    await create(items.map(spanOf));
    return await scratch.connection.rows<CatalogColumn>(`FROM pragma_table_info('body')`);
  } catch (error) {
    // DuckDB stops at its first mistake. Columns that name no other can be tried one by one.
    const before = mistakes.diagnostics.length;
    const plain = items.filter((item) => isColumn(item) && !item.some(({ upper }) => ['AS', 'CHECK'].includes(upper)));
    for (const item of plain) await mistakes.attempt(() => create([spanOf(item)]));
    const { start } = ((error as Error).cause as { span: Span }).span;
    const known = mistakes.diagnostics.slice(before).some(({ span }) => span?.start === start);
    if (!known) await mistakes.attempt(() => Promise.reject(error));
    return undefined;
  }
}

function declare({ name, type, notnull, dflt_value: sql, pk }: CatalogColumn, item: Token[]): DeclaredColumn {
  const column = { name, type, notNull: notnull || pk };
  if (sql === null) return column;
  return isGenerated(item) ? { ...column, generated: sql } : { ...column, default: sql };
}

/** DuckDB would find that a default does not fit only when a row needs it. */
async function checkDefault(column: DeclaredColumn, item: Token[], scratch: Scratch): Promise<void> {
  await scratch.connection.run(`SELECT CAST(${column.default} AS ${column.type})`).catch(() => {
    const keyword = item[indexOfPhrase(item, 'DEFAULT')] as Token;
    throw mistake(
      keyword,
      `the default of "${column.name}" does not fit its type, ${column.type}`,
      'change the default or the type',
    );
  });
}

function checksOf(item: Token[]): string[] {
  return outermost(item)
    .filter((token) => token.upper === 'CHECK')
    .map((token) => sqlOf(new Cursor(item.slice(item.indexOf(token) + 1), '').group()));
}
