// What stands out in a log's lines.

import { searchWords } from '../../../src/search-words.ts';
import type { Column } from '../../../src/sql/database.ts';
import { isTemporal } from '../../../src/sql/types.ts';

/** For each column, a pattern for what a search has found there. */
export function marksOf(search: string, columns: Column[]): Map<string, RegExp> {
  const words = searchWords(search, columns).filter(({ without }) => !without);
  const marks = new Map<string, RegExp>();
  for (const column of columns) {
    const parts = words
      .filter((word) => (word.column ? word.column === column : !isTemporal(column.type)))
      .flatMap(({ pattern }) => pattern.split('*'))
      .filter(Boolean)
      .map((part) => part.replace(/[\\^$.|?+()[\]{}]/g, '\\$&'));
    if (parts.length > 0) marks.set(column.name, new RegExp(`(${parts.join('|')})`, 'i'));
  }
  return marks;
}

/** The class for a level or an HTTP status that means trouble. */
export function toneOf(column: string, value: unknown): 'bad' | 'warning' | undefined {
  if (!/(^|_)(level|severity|status|status_code)$/i.test(column)) return undefined;
  if (/^(5\d\d|err(or)?|severe|fatal|crit(ical)?|alert|emerg(ency)?)$/i.test(String(value))) return 'bad';
  return /^(4\d\d|warn(ing)?)$/i.test(String(value)) ? 'warning' : undefined;
}
