import { messageOf } from '../error.ts';
import { type Diagnostic, type Span, textOf } from './diagnostic.ts';
import { suggest } from './suggest.ts';

const MAX_OVERLOADS = 4;
const commonTypes = 'VARCHAR INTEGER BIGINT DOUBLE DECIMAL BOOLEAN TIMESTAMPTZ TIMESTAMP DATE JSON BLOB'.split(' ');

/** By message, for the mistakes that come without a hint. */
const standardHints: [RegExp, string][] = [
  [/^syntax error at or near ":"/, 'a parameter is written as $name'],
  [/^syntax error/, 'look for a misspelt keyword, or a missing comma, bracket or value, here or just before'],
  [/^unterminated/, 'add the closing quote'],
  [/^WHERE clause cannot contain/, 'filter on an aggregate with HAVING, and on a window function with QUALIFY'],
  [/^combining QUALIFY with GROUP BY ALL/, 'list the columns after GROUP BY'],
  [/^views read each other/, 'let one of them read a stream or a table instead'],
  [/needs a positive interval$/, 'write a length such as INTERVAL 1 MINUTE'],
  [/./, "a view or a query is one SELECT in DuckDB's SQL, over the project's streams, tables and views"],
];

/**
 * A DuckDB error about the SQL in `span`, in Freshet's words. `position` is DuckDB's: a count of UTF-8 bytes from
 * the span's start. A mistake in a file always gets a hint.
 */
export function diagnosticFromDuckDB(error: unknown, span: Span, position?: number, fallbackHint?: string): Diagnostic {
  const [report = '', excerpt] = messageOf(error).split(/\n+(?=LINE \d+: )/);
  const [first = '', ...rest] = report
    .replace(/^[A-Z][\w ]* Error: /, '')
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  const [fact = '', ...advice] = first.split(/(?<=[.!]) (?=You might|Did you|Consider)/);
  const message = reword(fact);
  // Windows are expanded into calls of this function, which their author never wrote.
  const notTime = /^"epoch_us" does not take \((.+)\)$/.exec(message)?.[1];
  const window = /epoch_us/i.test(textOf(span)) ? -1 : textOf(span).search(/\b(TUMBLE|HOP|SESSION)\s*\(/i);
  if (notTime && window >= 0) return notTimeDiagnostic(notTime, wordFrom(span, span.start + window));
  // DuckDB's own guess at a type is often far off.
  const type = /^unknown type "(.+)"$/.exec(message)?.[1];
  const fallback = fallbackHint ?? (span.file && standardHints.find(([pattern]) => pattern.test(message))?.[1]);
  const hint = type ? suggest(type, commonTypes) : hintOf([...advice, ...rest]) || fallback;
  const at = position === undefined ? undefined : wordAt(span, position);
  return {
    severity: 'error',
    message,
    ...(hint ? { hint } : {}),
    span: at ?? quotedName(message, span) ?? underCaret(excerpt, span) ?? span,
  };
}

function notTimeDiagnostic(type: string, span: Span): Diagnostic {
  return {
    severity: 'error',
    message: `a window's time must be a TIMESTAMPTZ or TIMESTAMP column, not ${type}`,
    hint: 'Declare the column as TIMESTAMPTZ, which reads text and epoch numbers too.',
    span,
  };
}

function reword(fact: string): string {
  return fact
    .replace(/[.!]$/, '')
    .replace(/^(?:Scalar |Aggregate |Table )?Function with name "?(.+?)"? does not exist$/, 'unknown function "$1"')
    .replace(/^Table with name "?(.+?)"? does not exist(?: because .*)?$/, 'unknown stream, table or view "$1"')
    .replace(/^Type with name "?(.+?)"? does not exist$/, 'unknown type "$1"')
    .replace(/^Referenced column (".+") (?:was )?not found.*$/, 'unknown column $1')
    .replace(/^Column (".+") referenced by generated column does not exist$/, 'unknown column $1')
    .replace(/^table "body" does not have a column named (".+")$/i, 'unknown column $1')
    .replace(/^Invalid Type \[(.+)\]: Invalid type for index key$/, 'a PRIMARY KEY cannot be of type $1')
    .replace(/^Table does not contain column (".+") referenced in check constraint$/, 'unknown column $1')
    .replace(
      /^No function matches the given name and argument types '(.+?)\((.*)\)'$/,
      (_, name: string, types: string) => `"${name}" does not take (${types.replaceAll('_LITERAL', '')})`,
    )
    .replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase());
}

function hintOf(lines: string[]): string | undefined {
  const overloads = lines.findIndex((line) => /^Candidate (functions|macros):$/.test(line));
  if (overloads >= 0) {
    const forms = lines.slice(overloads + 1).map((form) => form.replace(/, \/(?=[,)])/, ''));
    return forms.length <= MAX_OVERLOADS ? `it takes ${forms.join(' or ')}` : 'cast an argument, as in x::DOUBLE';
  }
  // DuckDB offers its own catalogue's tables when nothing else is near.
  const text = lines.filter((line) => !/^Did you mean "(\w+\.)*(pg_|duckdb_|sqlite_|__)/.test(line)).join(' ');
  return text
    .replace(/^Candidate [\w ]+:[ :]*(".*")$/, (_, names: string) => {
      return `did you mean ${names.split(', ').slice(0, 3).join(' or ')}?`;
    })
    .replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase());
}

function wordAt(span: Span, position: number): Span | undefined {
  const bytes = Buffer.from(textOf(span));
  if (!(position >= 0 && position <= bytes.length)) return undefined;
  return wordFrom(span, span.start + bytes.subarray(0, position).toString().length);
}

function wordFrom(span: Span, start: number): Span {
  const word = /^(?:[\p{L}\p{N}_]+|"[^"]*"|'[^']*'|.)/u.exec(span.source.slice(start, span.end));
  return { ...span, start, end: start + (word?.[0].length ?? 0) };
}

/** The first use, outside comments and strings, of the last name in the message that the span has. */
function quotedName(message: string, span: Span): Span | undefined {
  // A syntax error quotes a word that may stand in many places.
  if (message.startsWith('syntax error')) return undefined;
  const words = [...textOf(span).matchAll(/--.*|\/\*[\s\S]*?\*\/|'[^']*'|"[^"]*"|[\p{L}\p{N}_]+/gu)];
  for (const [, name = ''] of [...message.matchAll(/"([^"]+)"/g)].reverse()) {
    const word = words.find(([text]) => text.replaceAll('"', '').toLowerCase() === name.toLowerCase());
    if (word) return wordFrom(span, span.start + word.index);
  }
  return undefined;
}

/** Finds in the span the place that DuckDB's own excerpt marks, by the text that follows it. */
function underCaret(excerpt: string | undefined, span: Span): Span | undefined {
  const [line = '', carets = ''] = excerpt?.split('\n') ?? [];
  const column = carets.indexOf('^');
  const following = line.slice(column).replace(/\.\.\.$/, '');
  const found = column >= 0 && following ? textOf(span).indexOf(following) : -1;
  return found < 0 ? undefined : wordFrom(span, span.start + found);
}
