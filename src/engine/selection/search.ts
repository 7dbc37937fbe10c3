import { FreshetError } from '../../error.ts';
import { searchWords } from '../../search-words.ts';
import { identifier, literal } from '../../sql/quote.ts';
import { isTemporal } from '../../sql/types.ts';
import type { StoredColumn } from './columns.ts';

const maxWords = 32;

/** A condition for each word of a search. A word looks in `shown`, or in the one of `all` that it names. */
export function searchConditions(text: string, shown: StoredColumn[], all: StoredColumn[]): string[] {
  const words = searchWords(text, all);
  if (words.length > maxWords) throw new FreshetError('too_large', `a search has at most ${maxWords} words`);
  return words.map(({ pattern, column, without }) => {
    // A time's digits would match nearly any number.
    const columns = column ? [column] : shown.filter(({ type }) => !isTemporal(type));
    const tests = columns.map(({ field }) => holds(`lower(${identifier(field)}::VARCHAR)`, pattern));
    return `(${tests.join(' OR ') || 'false'})${without ? ' IS NOT TRUE' : ''}`;
  });
}

function holds(text: string, pattern: string): string {
  if (!pattern.includes('*')) return `contains(${text}, ${literal(pattern)})`;
  // LIKE would backtrack at each star. This takes linear time.
  const parts = pattern.split('*').map((part) => part.replace(/[\\^$.|?+()[\]{}]/g, '\\$&'));
  return `regexp_matches(${text}, ${literal(`(?s)${parts.join('.*')}`)})`;
}
