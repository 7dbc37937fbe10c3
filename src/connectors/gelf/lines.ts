import type { DeclaredColumn } from '../../formats/schema.ts';

/** An additional field such as `_host` never takes the place of one of these. */
const standardFields = ['version', 'host', 'short_message', 'full_message', 'timestamp', 'level'];

/**
 * Makes a function that turns messages, each ended by a zero byte, into JSON lines whose fields have the columns'
 * names. It replaces over the whole text and parses nothing, so what is not JSON goes on to become a reject.
 */
export function gelfToLines(columns: DeclaredColumn[]): (messages: Buffer, now: number) => Buffer {
  const names = columns.filter((column) => !column.generated).map(({ name }) => name.toLowerCase());
  const additional = names
    .filter((name) => !standardFields.includes(name) && !names.includes(`_${name}`))
    .map((name) => Buffer.from(name).toString('latin1').replace(/\W/g, '\\$&'));
  // Inside a JSON string every quote has a backslash before it, so this matches only a field's name.
  const underscored = new RegExp(`([{,] *")_(?=(?:${additional.join('|')})" *:)`, 'gi');
  const timestamp = columns.find(({ name }) => name.toLowerCase() === 'timestamp');

  return (messages, now) => {
    // Latin-1 maps each byte to one character, so the UTF-8 passes through untouched.
    let text = messages.toString('latin1').replace(/[\t\n\r]/g, ' ');
    text = text.replace(/\0[\0 ]*/g, '\n').replace(/^[\n ]+/, '');
    if (additional.length > 0) text = text.replace(underscored, '$1');
    // By the specification, a message without a time gets that of its arrival.
    if (timestamp && !timestamp.default) {
      text = text.replace(/^\{(?= *")(?!.*?"timestamp" *:)/gm, `{"timestamp":${now / 1000},`);
    }
    return Buffer.from(text, 'latin1');
  };
}
