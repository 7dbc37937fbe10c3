import { unescape as unescapeUrl } from 'node:querystring';
import type { Span } from './diagnostic.ts';
import { mistake } from './mistakes.ts';

export type Environment = Record<string, string | undefined>;

/** A text this short is hidden only where it stands alone: otherwise `1` would garble every number. */
const SHORT = 5;

/** Fills `${NAME}` in from the environment, and remembers the values in order to hide them. */
export class Secrets {
  readonly #environment: Environment;
  /** The variable behind each text to hide. */
  readonly #names = new Map<string, string>();
  #pattern: RegExp | undefined;

  constructor(environment: Environment) {
    this.#environment = environment;
  }

  /** `$${` stands for a plain `${`. `unset` hears of each variable that has neither a value nor a default. */
  expand(text: string, span: Span, unset: (name: string) => void): string {
    return text.replace(
      /\$\$\{|\$\{(?:([A-Za-z_]\w*)(?::-([^}]*))?\})?/g,
      (match, name?: string, fallback?: string) => {
        if (match === '$${') return '${';
        if (!name)
          throw mistake(span, 'this "${" starts no variable', 'write ${NAME} or ${NAME:-default}, or $${ for ${');
        const value = Object.hasOwn(this.#environment, name) ? this.#environment[name] : undefined;
        if (!value && fallback !== undefined) return fallback;
        if (value === undefined) {
          unset(name);
          return match;
        }
        for (const form of formsOf(value)) this.#names.set(form, name);
        this.#pattern = undefined;
        return value;
      },
    );
  }

  /** Puts `${NAME}` wherever a value shows. */
  redact(text: string): string {
    if (this.#names.size === 0) return text;
    this.#pattern ??= patternOf([...this.#names.keys()]);
    return text.replace(this.#pattern, (found) => (this.#names.has(found) ? `\${${this.#names.get(found)}}` : found));
  }
}

function patternOf(texts: string[]): RegExp {
  const alternatives = texts
    .sort((a, b) => b.length - a.length)
    .map((text) => {
      const exact = RegExp.escape(text);
      return text.length <= SHORT ? `(?<![A-Za-z0-9])${exact}(?![A-Za-z0-9])` : exact;
    });
  // What is hidden already stays as it is.
  return new RegExp([...alternatives, String.raw`\$\{\w+\}`].join('|'), 'g');
}

/** The ways in which a value, or a telling part of it, may show in a message. */
function formsOf(value: string): string[] {
  const tokens = value.split(/[\s/?&=:@,;"'{}]+/).filter((part) => part.length >= (/\d/.test(part) ? 8 : 20));
  const parts = [value, value.trim(), ...partsOfUrl(value), ...(/^\w+:\/\/|\s/.test(value) ? tokens : [])];
  return parts
    .flatMap((part) => [
      part,
      encodeURIComponent(part),
      encodeURI(part),
      new URLSearchParams({ part }).toString().slice('part='.length),
      JSON.stringify(part).slice(1, -1),
    ])
    .filter((form) => form.trim() !== '');
}

function partsOfUrl(value: string): string[] {
  const url = URL.canParse(value) ? new URL(value) : undefined;
  if (!url?.host) return [];
  const password = unescapeUrl(url.password);
  const login = password && Buffer.from(`${unescapeUrl(url.username)}:${password}`).toString('base64');
  const parts = [url.href, url.origin, url.host, url.hostname, url.username, url.pathname + url.search, url.pathname];
  return [...parts, ...url.searchParams.values()]
    .filter((part) => part.length > SHORT && part !== 'localhost' && part !== '127.0.0.1')
    .concat(url.password, password, login);
}
