import type { FreshetError } from '../error.ts';
import type { Span } from './diagnostic.ts';
import { mistake } from './mistakes.ts';
import { indexOfPhrase, nesting, outermost, spanOf, splitAt, type Token, unquoted } from './tokens.ts';

export interface Name {
  name: string;
  span: Span;
}

/** Walks through the tokens of a statement, or of a part of one. There must be at least one. */
export class Cursor {
  readonly #tokens: readonly Token[];
  /** The right form, which is the hint for any mistake in it. */
  readonly #form: string;
  #at = 0;

  constructor(tokens: readonly Token[], form: string) {
    this.#tokens = tokens;
    this.#form = form;
  }

  get next(): Token | undefined {
    return this.#tokens[this.#at];
  }

  /** Moves past the keywords or symbols of `phrase`, if they come next. */
  accept(phrase: string): boolean {
    const length = phrase.split(' ').length;
    const found = indexOfPhrase(this.#tokens.slice(this.#at, this.#at + length), phrase) === 0;
    if (found) this.#at += length;
    return found;
  }

  expect(phrase: string): void {
    if (!this.accept(phrase)) throw this.unexpected(/^\w/.test(phrase) ? phrase : `"${phrase}"`);
  }

  /** The next token, which must be of one of `kinds`. */
  take(what: string, ...kinds: Token['kind'][]): Token {
    const token = this.next;
    if (!token || !kinds.includes(token.kind)) throw this.unexpected(what);
    this.#at++;
    return token;
  }

  /** A name, with any dots in it. */
  name(what: string): Name {
    const parts = [this.take(what, 'word', 'quoted')];
    while (this.accept('.')) parts.push(this.take(what, 'word', 'quoted'));
    return { name: parts.map(unquoted).join('.'), span: spanOf(parts) };
  }

  /** The tokens inside the parentheses that come next. */
  group(): Token[] {
    const opening = this.next as Token;
    this.expect('(');
    const start = this.#at;
    for (let depth = 1; depth > 0; this.#at++) {
      if (!this.next) throw mistake(opening, 'this parenthesis is never closed', this.#form);
      depth += nesting(this.next);
    }
    return this.#tokens.slice(start, this.#at - 1);
  }

  /** The items, between commas, inside the parentheses that come next. */
  list(): Token[][] {
    const tokens = this.group();
    const commas = outermost(tokens).filter((token) => token.text === ',');
    return splitAt(tokens, commas);
  }

  /** All that is left, which must not be nothing. */
  rest(what: string): Token[] {
    if (!this.next) throw this.unexpected(what);
    const tokens = this.#tokens.slice(this.#at);
    this.#at = this.#tokens.length;
    return tokens;
  }

  end(what: string): void {
    if (this.next) throw this.unexpected(what);
  }

  unexpected(what: string): FreshetError {
    const last = this.#tokens.at(-1) as Token;
    if (!this.next) return mistake(last, `expected ${what} after ${shown(last)}`, this.#form);
    return mistake(this.next, `expected ${what}, but found ${shown(this.next)}`, this.#form);
  }
}

function shown({ kind, text }: Token): string {
  if (kind === 'string') return 'a string';
  return kind === 'quoted' ? text : `"${text}"`;
}
