// Names for what init writes. A user's own names stay text wherever they go.
import { wordsOf } from '../dashboards/names.ts';
import { positionOf } from '../formats/names.ts';
import { reservedColumn } from '../project/names.ts';

const mostColumns = 200;

/**
 * The columns to declare for an input's fields. Where a header is matched loosely, `Full Name` becomes `full_name`.
 * A field that no column can take is left out.
 */
export function columnsFor(fields: string[], loosely: boolean, warn: (message: string) => void): string[] {
  const columns = new Map<string, string>();
  for (const [at, field] of fields.entries()) {
    if (field.trim() === '') continue;
    const plain = field.toLowerCase().replace(/[-\s]+/g, '_');
    const name = loosely && /^[\p{L}\p{N}_]+$/u.test(plain) && positionOf(plain, fields) === at ? plain : field;
    const fault = faultOf(name, columns);
    if (fault) warn(`the field ${JSON.stringify(field)} is left out: ${fault}`);
    else columns.set(name.toLowerCase(), name);
  }
  if (columns.size > mostColumns) warn(`only the first ${mostColumns} of ${columns.size} fields are declared`);
  return [...columns.values()].slice(0, mostColumns);
}

function faultOf(name: string, taken: Map<string, string>): string | undefined {
  if (taken.has(name.toLowerCase())) return 'an earlier one has its name';
  return /[\0\p{Cs}]/u.test(name) ? 'its name is not text' : reservedColumn(name)?.message;
}

/** A few of a text's words, as a name that a relation, a column or a control can have. */
function slug(text: string): string {
  return [...wordsOf(text).join('_')].slice(0, 40).join('');
}

/** `weblogs/access-2024-05.log.gz` gives `access`. */
export function streamNameOf(path: string): string {
  const base = path.split('/').findLast(Boolean) ?? '';
  const words = wordsOf(base.replace(/\.[a-z].*/i, '')).filter((word) => !/^\d/.test(word));
  return slug(words.slice(0, 3).join(' ')) || 'events';
}

/** Gives out names that differ from each other and from those taken, in any letter case. */
export class FreeNames {
  readonly #taken: Set<string>;

  constructor(taken: string[]) {
    this.#taken = new Set(taken.map((name) => name.toLowerCase()));
  }

  take(wish: string): string {
    const base = slug(wish) || 'field';
    let name = base;
    for (let count = 2; this.#taken.has(name); count++) name = `${base}_${count}`;
    this.#taken.add(name);
    return name;
  }
}
