import { messageOf } from '../error.ts';
import type { Connection } from '../sql/database.ts';
import { Cursor } from './cursor.ts';
import type { Mistakes } from './mistakes.ts';
import type { Token } from './tokens.ts';
import { callsIn } from './volatile.ts';

const takesPattern = /^(regexp_(?!escape)\w+|(str|string)_split_regex)$/;
/** The option that makes a pattern plain text. */
const literalOption = /^'[cilmnpsg]*l[cilmnpsg]*'$/;

/** DuckDB compiles a regular expression only when it meets a row, so those that are written out are tried here. */
export async function checkPatterns(tokens: Token[], connection: Connection, mistakes: Mistakes): Promise<void> {
  for (const { name, token } of callsIn(tokens)) {
    if (!takesPattern.test(name)) continue;
    const at = tokens.indexOf(token);
    // In `text.regexp_matches(pattern)` the first argument stands before the name.
    const [[pattern, ...more] = [], ...options] = argumentsAt(tokens, at + 1).slice(
      tokens[at - 1]?.text === '.' ? 0 : 1,
    );
    if (pattern?.kind !== 'string' || more.length > 0 || options.flat().some(({ text }) => literalOption.test(text)))
      continue;
    await connection.run(`SELECT regexp_matches('', ${pattern.text})`).catch((error: unknown) => {
      const why = messageOf(error).replace(/^[\w ]+ Error: |\n.*/gs, '');
      mistakes.add(
        pattern,
        `this is not a regular expression: ${why}`,
        'patterns are in RE2 syntax, without look-arounds or back-references',
      );
    });
  }
}

function argumentsAt(tokens: Token[], opening: number): Token[][] {
  try {
    return new Cursor(tokens.slice(opening), '').list();
  } catch {
    // A parenthesis that is never closed is reported with its statement.
    return [];
  }
}
