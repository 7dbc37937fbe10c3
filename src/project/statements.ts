import { Cursor, type Name } from './cursor.ts';
import { foreignStatements } from './foreign.ts';
import { type Mistakes, mistake } from './mistakes.ts';
import { suggest } from './suggest.ts';
import { indexOfPhrase, spanOf, splitAt, type Token, unquoted } from './tokens.ts';

const forms = {
  stream: 'write CREATE STREAM name (column TYPE, ...) WITH (option = value, ...)',
  table: 'write CREATE TABLE name (key TYPE PRIMARY KEY, ...) WITH (option = value, ...)',
  view: 'write CREATE VIEW name AS SELECT ..., with any WITH (retention = ...) before AS',
  query: 'write CREATE QUERY name(parameter TYPE, ...) AS SELECT ...',
  sink: "write CREATE SINK name FROM relation WITH (connector = '...', ...)",
  macro: 'write CREATE MACRO name(parameter, ...) AS expression',
};

export type Kind = keyof typeof forms;

/** A CREATE statement, read as far as its name. */
export interface Statement extends Name {
  kind: Kind;
  tokens: Token[];
  /** Stands after the name. */
  cursor: Cursor;
}

const kinds = Object.keys(forms) as Kind[];
const keywords = kinds.map((kind) => kind.toUpperCase());
const afterCreate = new Set([...keywords, 'FUNCTION', 'OR', 'MATERIALIZED']);

/** The tokens of each statement. Where a semicolon is missing, the next CREATE still starts a statement. */
export function splitStatements(tokens: Token[], mistakes: Mistakes): Token[][] {
  const semicolons = tokens.filter((token) => token.text === ';');
  return splitAt(tokens, semicolons).flatMap((run) => {
    const statements: Token[][] = [[]];
    run.forEach((token, at) => {
      const previous = run[at - 1];
      const starts = token.upper === 'CREATE' && afterCreate.has(run[at + 1]?.upper ?? '');
      if (starts && previous && previous.upper !== 'AS' && previous.text !== '.') {
        mistakes.add(previous, 'expected ";" after this', 'end each statement with a semicolon');
        statements.push([]);
      }
      statements.at(-1)?.push(token);
    });
    return statements;
  });
}

export function readHead(tokens: Token[]): Statement {
  const kindAt = indexOfPhrase(tokens, 'CREATE OR REPLACE') === 0 ? 3 : 1;
  const [first, word] = [tokens[0] as Token, tokens[kindAt]];
  const opening = [first, ...tokens.slice(kindAt, kindAt + 2)];
  for (const [phrase, hint] of Object.entries(foreignStatements)) {
    // A sink may be called "connector".
    if (indexOfPhrase(opening, phrase) !== 0 || (tokens[kindAt + 2]?.upper === 'FROM' && word?.upper === 'SINK'))
      continue;
    throw mistake(spanOf(opening.slice(0, phrase.split(' ').length)), `a project cannot hold ${phrase}`, hint);
  }
  if (first.upper !== 'CREATE') {
    const hint = `a project holds CREATE ${keywords.join(', ')} and SET TimeZone`;
    throw mistake(first, `expected CREATE or SET, but found "${first.text}"`, hint);
  }
  const kind = word?.upper === 'FUNCTION' ? 'macro' : kinds.find((known) => known.toUpperCase() === word?.upper);
  if (!kind) {
    throw mistake(word ?? first, `unknown statement CREATE ${word?.text ?? ''}`, suggest(word?.text ?? '', keywords));
  }
  const cursor = new Cursor(tokens.slice(kindAt), forms[kind]);
  cursor.take(kind, 'word');
  cursor.accept('IF NOT EXISTS');
  if (cursor.next?.upper === 'AS') throw cursor.unexpected('a name');
  return { kind, tokens, cursor, ...cursor.name('a name') };
}

/** The name that a statement with an unknown beginning seems to define, if any. */
export function guessName(tokens: Token[]): string[] {
  const end = tokens.findIndex((token) => ['(', 'AS', 'WITH'].includes(token.upper));
  return tokens[0]?.upper === 'CREATE' && end > 2 ? [unquoted(tokens[end - 1] as Token)] : [];
}
