import type { Name } from './cursor.ts';
import { mistake } from './mistakes.ts';
import { placeOf } from './render.ts';
import type { Statement } from './statements.ts';

const reservedColumns = new Set(['_id', '_at', '_seq', '_diff', '_ordinal', '_arrived', '_deleted']);

/** The names that statements have taken. Macros have a set of their own. */
export class Names {
  readonly #taken = new Map<string, Statement>();

  claim(statement: Statement): Statement {
    const { kind, name, span } = statement;
    if (/^freshet\./i.test(name)) {
      throw mistake(span, 'the schema "freshet" is reserved', `call the ${kind} "${name.slice('freshet.'.length)}"`);
    }
    // A name becomes part of URLs and of file names.
    if (!/^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_ -]{0,62}$/u.test(name) || name.startsWith('__')) {
      const hint = 'use up to 63 letters, digits, underscores, hyphens and spaces, with no schema and no leading "__"';
      throw mistake(span, `"${name}" cannot be the name of a ${kind}`, hint);
    }
    const key = `${kind === 'macro'} ${name.toLowerCase()}`;
    const first = this.#taken.get(key);
    if (first) {
      const hint = `rename this, or the ${first.kind} "${first.name}" at ${first.span.file}:${placeOf(first.span).line}`;
      throw mistake(span, `"${name}" is defined twice`, hint);
    }
    this.#taken.set(key, statement);
    return statement;
  }
}

/** Why no relation can have a column of this name, if so. */
export function reservedColumn(name: string): { message: string; hint: string } | undefined {
  if (!reservedColumns.has(name.toLowerCase()) && !name.startsWith('__')) return undefined;
  const hint = `Freshet uses ${[...reservedColumns].join(', ')} and names that start with "__"`;
  return { message: `the column name "${name}" is reserved`, hint };
}

export function checkColumnName({ name, span }: Name): void {
  const reserved = reservedColumn(name);
  if (reserved) throw mistake(span, reserved.message, reserved.hint);
}
