import { type Kind, kindOf } from '../convert/kinds.ts';

/** What Python, pandas, Spark and SQL databases call each kind of value. Widths are not told apart. */
const NAMES: Record<Kind, RegExp> = {
  integer: /^(u?int\d*|int_|integer|(tiny|small|big|huge)int(eger)?|long|short|byte|number|numeric|decimal)$/,
  fraction: /^(float\d*|float_|double([ _]precision)?|real|number|numeric|decimal)$/,
  text: /^(str|str_|string|string_|unicode|object|object_|o|n?(var)?char|text)$/,
  boolean: /^(bool|bool_|boolean)$/,
  time: /^(date|datetime\d*|timestamp\w*)$/,
  json: /^(jsonb?|dict|list|object|object_|o)$/,
  other: /^(object|object_|o)$/,
};

export function isOfType(declared: string, name: string): boolean {
  const bare = (type: string): string => type.toLowerCase().replace(/d?type$|[([].*/, '');
  const lists = declared.endsWith(']') ? ['list', 'array'] : [bare(declared)];
  return lists.includes(bare(name)) || NAMES[kindOf(declared)].test(bare(name));
}
