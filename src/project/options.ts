import { z } from 'zod';
import { Cursor } from './cursor.ts';
import type { Span } from './diagnostic.ts';
import { foreignOptions, hintFor } from './foreign.ts';
import { type Mistakes, mistake } from './mistakes.ts';
import type { Secrets } from './secrets.ts';
import type { Statement } from './statements.ts';
import { suggest } from './suggest.ts';
import { spanOf, type Token, unquoted } from './tokens.ts';

interface Option {
  name: Token;
  /** Where the value stands. */
  span: Span;
  /** Undefined after a mistake. A number or a boolean is text, as it would be from the environment. */
  value: string | Record<string, string> | undefined;
  /** The first variable in it that is not set. It then has no value. */
  unset?: { variable: string; span: Span };
}

const form = "write option = 'value', with commas between options";

/** A statement's WITH clause. Each schema takes the options that it knows, and what is left is unknown. */
export class Options {
  readonly #given = new Map<string, Option>();
  readonly #known = new Set<string>();
  readonly #statement: Statement;
  readonly #secrets: Secrets;
  readonly #mistakes: Mistakes;

  private constructor(statement: Statement, secrets: Secrets, mistakes: Mistakes) {
    this.#statement = statement;
    this.#secrets = secrets;
    this.#mistakes = mistakes;
  }

  /** Reads the clause, if it comes next in the statement. */
  static async read(statement: Statement, secrets: Secrets, mistakes: Mistakes): Promise<Options> {
    const options = new Options(statement, secrets, mistakes);
    const items = statement.cursor.accept('WITH') ? statement.cursor.list() : [];
    for (const item of items) await mistakes.attempt(() => options.#add(item));
    return options;
  }

  has(name: string): boolean {
    return this.#given.has(name);
  }

  /** Where an option's value stands, or else the statement's name. */
  spanOf(name: string | undefined): Span {
    return this.#given.get(name ?? '')?.span ?? this.#statement.span;
  }

  /** The name of the connector, which must be one of `known`. */
  connector(known: string[], foreign: Record<string, string>): string | undefined {
    this.#known.add('connector');
    const { value, span } = this.#given.get('connector') ?? {};
    if (value === undefined || !span) return undefined;
    const name = String(value).toLowerCase();
    if (known.includes(name)) return name;
    this.note(span, `unknown connector '${value}'`, hintFor(foreign, name) ?? suggest(name, known));
    return undefined;
  }

  /** The options of `schema`, or undefined if they have mistakes. */
  take<Schema extends z.ZodObject>(schema: Schema): z.output<Schema> | undefined {
    const names = Object.keys(schema.shape);
    for (const name of names) this.#known.add(name);
    const given = [...this.#given].filter(([name]) => names.includes(name));
    const result = schema.safeParse(Object.fromEntries(given.map(([name, { value }]) => [name, value])));
    const unread = given.filter(([, { value }]) => value === undefined).map(([name]) => name);
    for (const issue of result.error?.issues ?? []) {
      const name = String(issue.path[0] ?? '');
      if (!unread.includes(name)) this.#noteIssue(name, issue, schema.shape[name]?.description);
    }
    return unread.length === 0 ? result.data : undefined;
  }

  /**
   * For a connector that will not run. If variables are lacking for options of `schema` that are not `needed`, that
   * is no mistake, and it gives the options that can be read. Otherwise it takes nothing.
   */
  waive(schema: z.ZodObject, needed: string[] = []): Record<string, unknown> | undefined {
    const given = [...this.#given].filter(([name]) => Object.hasOwn(schema.shape, name));
    const lacking = given.filter(([, { unset }]) => unset);
    if (lacking.length === 0 || lacking.some(([name]) => needed.includes(name))) return undefined;
    for (const [name, option] of given) {
      this.#known.add(name);
      option.unset = undefined;
    }
    const read = (name: string, value: unknown): unknown => z.safeParse(schema.shape[name], value).data;
    return Object.fromEntries(given.map(([name, { value }]) => [name, read(name, value)]));
  }

  /**
   * Notes the options that no schema took. `elsewhere` may say where one belongs. Without `complete`, the connector
   * is unknown, so only other engines' options are sure to be wrong.
   */
  finish(complete: boolean, elsewhere: (name: string) => string | undefined = () => undefined): void {
    const quoted = [...this.#given].find(([name, option]) => this.#known.has(name) && option.name.kind === 'string');
    if (quoted) this.note(quoted[1].name, "an option's name takes no quotes", `write ${quoted[0]} = ...`);
    for (const [name, option] of this.#given) {
      if (option.unset) {
        const { variable, span } = option.unset;
        const hint = `set it, or give a default, as in \${${variable}:-value}`;
        this.#mistakes.add(span, `the environment variable ${variable} is not set`, hint);
      }
      const foreign = hintFor(foreignOptions, name);
      if (this.#known.has(name) || !(complete || foreign)) continue;
      this.note(option.name, `unknown option "${name}"`, foreign ?? elsewhere(name) ?? suggest(name, [...this.#known]));
    }
  }

  /** Notes a mistake whose words may hold an option's value. */
  note(span: Span, message: string, hint?: string): void {
    this.#mistakes.add(span, this.#secrets.redact(message), hint && this.#secrets.redact(hint));
  }

  #noteIssue(name: string, issue: z.core.$ZodIssue, description: string | undefined): void {
    const option = this.#given.get(name);
    if (!option) {
      const missing = name !== '' && issue.code !== 'custom';
      const message = missing ? `"${this.#statement.name}" needs the option "${name}"` : issue.message;
      this.note(this.#statement.span, message, description ?? (missing ? `add ${name} = '...'` : undefined));
    } else if (issue.code === 'invalid_value') {
      const hint = suggest(String(option.value), issue.values.map(String));
      this.note(option.span, `"${name}" cannot be '${option.value}'`, hint);
    } else {
      const reason = issue.message.replace(/^Invalid input:? ?/, '').replace(', received NaN', '');
      this.note(option.span, `bad value for "${name}"${reason && `: ${reason}`}`, description);
    }
  }

  #add(item: Token[]): void {
    const cursor = new Cursor(item, form);
    const name = cursor.take("an option's name", 'word', 'quoted', 'string');
    const key = unquoted(name).toLowerCase();
    if (this.#given.has(key)) throw mistake(name, `the option "${key}" is given twice`, 'keep one');
    const option: Option = { name, span: name, value: undefined };
    this.#given.set(key, option);
    cursor.expect('=');
    option.span = spanOf(item.slice(Math.min(2, item.length - 1)));
    const value =
      cursor.accept('MAP {') || cursor.accept('{') ? this.#entries(cursor, option) : this.#text(cursor, option);
    cursor.end('"," or ")"');
    if (!option.unset) option.value = value;
  }

  #text(cursor: Cursor, option: Option): string {
    const { next } = cursor;
    if (next && (next.text === '$' || next.upper === 'INTERVAL' || next.upper === 'NULL' || /^\w+'/.test(next.text))) {
      throw mistake(next, 'expected a plain string', "write the value in single quotes, as in '1 hour' or '${NAME}'");
    }
    const token = cursor.take('a value in single quotes', 'string', 'number', 'word');
    if (token.kind === 'word') return token.text.toLowerCase();
    return this.#secrets.expand(unquoted(token), token, (variable) => {
      option.unset ??= { variable, span: token };
    });
  }

  /** The rest of `{'name': 'value', ...}`. */
  #entries(cursor: Cursor, option: Option): Record<string, string> {
    const entries: [string, string][] = [];
    while (!cursor.accept('}')) {
      const name = unquoted(cursor.take('a name or "}"', 'string', 'word', 'quoted'));
      cursor.expect(':');
      entries.push([name, this.#text(cursor, option)]);
      if (cursor.next?.text !== '}') cursor.expect(',');
    }
    return Object.fromEntries(entries);
  }
}
