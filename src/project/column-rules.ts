// What DuckDB allows among a table's columns, but Freshet could not honour.
import type { Name } from './cursor.ts';
import { mistake } from './mistakes.ts';
import { indexOfPhrase, outermost, type Token, unquoted } from './tokens.ts';
import { clockFunctions, unsteadyCalls } from './volatile.ts';

const unenforced = new Map([
  ['UNIQUE', { what: 'UNIQUE', hint: 'use PRIMARY KEY, which on a stream rejects repeats' }],
  [
    'REFERENCES',
    { what: 'FOREIGN KEY', hint: 'leave it out; a view with an ANTI JOIN shows the rows without a match' },
  ],
  ['COLLATE', { what: 'COLLATE', hint: 'use COLLATE or lower() in the views that need it' }],
]);

/** An item between a table's parentheses is a column or a constraint. */
export function isColumn([first]: Token[]): boolean {
  return !['CONSTRAINT', 'CHECK', 'PRIMARY', 'UNIQUE', 'FOREIGN'].includes(first?.upper ?? '');
}

export function isGenerated(item: Token[]): boolean {
  return indexOfPhrase(outermost(item), 'AS (') > 0;
}

export function nameOf(item: Token[]): Name {
  return { name: unquoted(item[0] as Token), span: item[0] as Token };
}

/** `generated` names the generated columns, in lower case. */
export function checkConstraints(item: Token[], generated: string[]): void {
  const outer = outermost(item);
  for (const token of outer) {
    const rule = unenforced.get(token.upper);
    if (rule) throw mistake(token, `${rule.what} is not supported`, rule.hint);
  }
  const last = item.at(-1) as Token;
  if (item.length > 2 && last.upper === 'KEY' && item.at(-2)?.upper !== 'PRIMARY') {
    throw mistake(
      last,
      "KEY is another engine's SQL",
      'leave it out, or write PRIMARY KEY if no two rows share a value',
    );
  }
  // DuckDB refuses this too, but does not say where.
  const constraint = outer.find((token) => ['NOT', 'CHECK', 'PRIMARY'].includes(token.upper));
  const named = item.filter((token, at) => token.kind !== 'string' && item[at + 1]?.text !== '(');
  const onGenerated = isColumn(item)
    ? isGenerated(item)
    : named.some((token) => token.upper !== 'KEY' && generated.includes(unquoted(token).toLowerCase()));
  if (constraint && onGenerated) {
    throw mistake(constraint, 'a generated column takes no constraint', 'put it on the columns that it is made from');
  }
}

/** The same input must give the same row after a restart. Only a DEFAULT may read the clock. */
export function checkSteady(item: Token[], unsteadyMacros: ReadonlySet<string>): void {
  const clauses = outermost(item).filter((token) => ['DEFAULT', 'CHECK', 'AS'].includes(token.upper));
  for (const { name, token } of unsteadyCalls(item.slice(1), unsteadyMacros)) {
    const clause = clauses.findLast(({ start }) => start < token.start)?.upper;
    if (clause === undefined || (clause === 'DEFAULT' && clockFunctions.has(name))) continue;
    const where = clause === 'AS' ? 'a generated column' : clause;
    const hint = 'for the time of arrival, declare a column such as: arrived TIMESTAMPTZ DEFAULT now()';
    throw mistake(token, `${where} cannot use "${name}", whose result changes from run to run`, hint);
  }
}
