// CREATE VIEW and CREATE QUERY. The planner reads their SELECT.
import type { Context } from './context.ts';
import { Cursor } from './cursor.ts';
import { type Span, textOf } from './diagnostic.ts';
import { foreignInSelect, noteForeign } from './foreign.ts';
import { retentionOption } from './input.ts';
import { mistake } from './mistakes.ts';
import type { QueryDefinition, ViewDefinition } from './model.ts';
import { Options } from './options.ts';
import type { Statement } from './statements.ts';
import { outermost, spanOf, sqlOf, type Token, unquoted } from './tokens.ts';

type Parameter = QueryDefinition['parameters'][number];

export async function readView(statement: Statement, context: Context): Promise<ViewDefinition | undefined> {
  const { name, span, cursor } = statement;
  if (cursor.next?.text === '(') {
    throw mistake(cursor.next, 'a view takes no list', 'name its columns with AS; for parameters, write CREATE QUERY');
  }
  const options = await Options.read(statement, context.secrets, context.mistakes);
  const retentionMs = options.take(retentionOption)?.retention;
  options.finish(true, (option) => (option === 'connector' ? 'to send a view out, write CREATE SINK' : undefined));
  const select = readSelect(cursor, context);
  return select && { name, span, select, ...(retentionMs ? { retentionMs } : {}) };
}

export async function readQuery(statement: Statement, context: Context): Promise<QueryDefinition | undefined> {
  const { name, span, cursor } = statement;
  const items = cursor.next?.text === '(' ? cursor.list() : [];
  const parameters: Parameter[] = [];
  for (const item of items) {
    const parameter = await context.mistakes.attempt(() => readParameter(item, parameters, context));
    if (parameter) parameters.push(parameter);
  }
  const select = readSelect(cursor, context);
  if (!select || parameters.length < items.length) return undefined;
  for (const [token] of items) warnIfUnused(token as Token, select, context);
  return { name, span, parameters, select };
}

/** Without its $, `WHERE shop = shop` is valid SQL that keeps every row. */
function warnIfUnused(parameter: Token, select: Span, { mistakes }: Context): void {
  const name = unquoted(parameter);
  if (new RegExp(`\\$"?${name}(?![\\p{L}\\p{N}_])`, 'iu').test(textOf(select))) return;
  mistakes.add(parameter, `the parameter "${name}" is never used`, `write $${name} in the SELECT`, 'warning');
}

function readSelect(cursor: Cursor, { mistakes }: Context): Span | undefined {
  cursor.expect('AS');
  const tokens = cursor.rest('a SELECT');
  return noteForeign(tokens, foreignInSelect, mistakes) ? undefined : spanOf(tokens);
}

async function readParameter(item: Token[], earlier: Parameter[], { scratch }: Context): Promise<Parameter> {
  const form = 'write a parameter as: meters DOUBLE DEFAULT 50';
  const keyword = outermost(item).find((token, at) => at > 0 && token.upper === 'DEFAULT');
  const split = keyword ? item.indexOf(keyword) : item.length;
  const cursor = new Cursor(item.slice(0, split), form);
  const token = cursor.take("a parameter's name", 'word', 'quoted');
  const name = unquoted(token);
  if (!/^[\p{L}_][\p{L}\p{N}_]*$/u.test(name)) {
    throw mistake(token, `"${name}" cannot be the name of a parameter`, 'use letters, digits and underscores');
  }
  if (earlier.some((other) => other.name.toLowerCase() === name.toLowerCase())) {
    throw mistake(token, `the parameter "${name}" is declared twice`, 'keep one');
  }
  const declared = spanOf(cursor.rest('a type'));
  const [row] = await scratch.rows<{ column_type: string }>(['DESCRIBE SELECT CAST(NULL AS ', declared, ')'], form);
  const type = row?.column_type as string;
  if (!keyword) return { name, type };
  const fallback = new Cursor(item.slice(split), form);
  fallback.expect('DEFAULT');
  const value = fallback.rest('a value');
  await scratch.rows(['SELECT CAST((', spanOf(value), `) AS ${type})::VARCHAR`], form);
  return { name, type, default: sqlOf(value) };
}
