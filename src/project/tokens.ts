import type { Connection } from '../sql/database.ts';
import type { Span } from './diagnostic.ts';
import type { Mistakes } from './mistakes.ts';

export interface Token extends Span {
  /** `word` is a keyword or a bare name, and `quoted` a name in double quotes. */
  kind: 'word' | 'quoted' | 'string' | 'number' | 'symbol';
  text: string;
  /** `text` in capitals, to compare with keywords and symbols. */
  upper: string;
}

const closedForms: [opening: RegExp, whole: RegExp, what: string][] = [
  [/^'/, /^'[^']*(''[^']*)*'$/, 'string'],
  [/^\$\w*\$/, /^(\$\w*\$).*\1$/s, 'string'],
  [/^"/, /^"[^"]*(""[^"]*)*"$/, 'quoted name'],
  [/^\/\*/, /^\/\*.*\*\/$/s, 'comment'],
];

/** A file's tokens as DuckDB scans them, without its comments. */
export async function tokenize(
  connection: Connection,
  file: string,
  source: string,
  mistakes: Mistakes,
): Promise<Token[]> {
  const rows = await connection.rows<{ start: number; token_type: string; word: string }>(
    'SELECT start::INTEGER AS start, token_type, word FROM sql_tokenize($1) ORDER BY start',
    [source],
  );
  const bytes = Buffer.from(source);
  const tokens: Token[] = [];
  let byte = 0;
  let start = 0;
  for (const row of rows) {
    start += bytes.toString('utf8', byte, row.start).length;
    byte = row.start;
    const text = row.word;
    const span = { file, source, start, end: start + text.length };
    const form = row === rows.at(-1) ? closedForms.find(([opening]) => opening.test(text)) : undefined;
    if (form && !form[1].test(text)) {
      mistakes.add({ ...span, end: start + 1 }, `this ${form[2]} is never closed`, 'it runs to the end of the file');
    }
    if (row.token_type === 'COMMENT') continue;
    tokens.push({ ...span, kind: kindOf(row.token_type, text), text, upper: text.toUpperCase() });
  }
  return tokens;
}

function kindOf(type: string, text: string): Token['kind'] {
  if (type === 'STRING_LITERAL') return 'string';
  if (type === 'NUMBER_LITERAL' && text !== '.') return 'number';
  // DuckDB guesses at the role of a name, and has a token type for each.
  if (text.startsWith('"')) return 'quoted';
  return /^[\p{L}_]/u.test(text) ? 'word' : 'symbol';
}

/** From the first token to the last. There must be one. */
export function spanOf(tokens: readonly Span[]): Span {
  const { file, source, start } = tokens[0] as Span;
  return { file, source, start, end: (tokens.at(-1) as Span).end };
}

/** The tokens' text on one line, without comments. */
export function sqlOf(tokens: readonly Token[]): string {
  return tokens.map((token, at) => (token.start > (tokens[at - 1]?.end ?? Infinity) ? ' ' : '') + token.text).join('');
}

/** What a name or a string stands for. */
export function unquoted({ kind, text }: Token): string {
  if (kind === 'quoted') return text.slice(1, -1).replaceAll('""', '"');
  if (kind !== 'string') return text;
  const dollars = /^\$\w*\$/.exec(text)?.[0].length;
  return dollars ? text.slice(dollars, -dollars) : text.slice(1, -1).replaceAll("''", "'");
}

/** Where the keywords or symbols of `phrase`, such as `PRIMARY KEY`, first stand in a row; or -1. */
export function indexOfPhrase(tokens: readonly Token[], phrase: string): number {
  const words = phrase.split(' ');
  return tokens.findIndex((_, at) => words.every((word, offset) => tokens[at + offset]?.upper === word));
}

/** How a token changes the depth of brackets. */
export function nesting({ text }: Token): number {
  return Number(['(', '[', '{'].includes(text)) - Number([')', ']', '}'].includes(text));
}

/** The tokens outside all brackets, with the outermost brackets themselves. */
export function outermost(tokens: readonly Token[]): Token[] {
  let depth = 0;
  return tokens.filter((token) => {
    const before = depth;
    depth += nesting(token);
    return before === 0 || depth === 0;
  });
}

/** The runs of tokens between separators. Empty runs are dropped. */
export function splitAt(tokens: readonly Token[], separators: readonly Token[]): Token[][] {
  const cuts = new Set(separators);
  const runs: Token[][] = [[]];
  for (const token of tokens) {
    if (cuts.has(token)) runs.push([]);
    else runs.at(-1)?.push(token);
  }
  return runs.filter((run) => run.length > 0);
}
