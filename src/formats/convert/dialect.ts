import type { Format, FormatOptions } from '../options.ts';

/** All that decides what a piece of text means. */
export interface Dialect {
  format: Format;
  /** The stream's options, with what the file itself has shown. */
  options: FormatOptions;
  /** The project's zone is UTC, which saves conversions. */
  utc: boolean;
  /**
   * Without it, only the commonest spellings convert, in SQL that is much cheaper to plan and to run. Thorough SQL
   * tries those first, so the two never differ on a value that both convert.
   */
  thorough: boolean;
  /** Without `thorough`: a row that is not plainly good is marked as unexamined, in place of an error. */
  marking?: boolean;
}

/** Evaluates `value` once for a body that uses it many times. Nested uses need different names. */
export function having(name: string, value: string, body: (value: string) => string): string {
  return `list_transform([${value}], lambda __${name}: ${body(`__${name}`)})[1]`;
}

/** Without the spaces, of any kind, around it. */
export function trimmed(text: string): string {
  return `regexp_replace(${text}, '^[\\s\\pZ]+|[\\s\\pZ]+$', '', 'g')`;
}
