import { isLosslessNumber, parse, stringify } from 'lossless-json';
import { FreshetError, messageOf } from '../../error.ts';

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !isLosslessNumber(value);
}

/** Numbers keep their spelling, so that long ids are not rounded. */
export function parseJson(text: string): unknown {
  try {
    return parse(text, null, { onDuplicateKey: ({ oldValue }) => oldValue });
  } catch (error) {
    // The parser's message quotes the reply, which may echo a secret.
    const where = / at position \d+/.exec(messageOf(error))?.[0] ?? '';
    throw new FreshetError('failed', `the reply is not JSON, or is cut off${where}`);
  }
}

export function jsonText(value: unknown): string {
  return stringify(value) ?? 'null';
}

export function decodeText(body: Uint8Array, encoding = 'utf-8'): string {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(body);
  } catch {
    throw new FreshetError('invalid', `the reply is not ${encoding} text`, {
      hint: "Name its encoding, as in encoding = 'windows-1252'.",
    });
  }
}

/** The text of each record in an array, in one object, in JSON lines or at a JSON Pointer. */
export function splitJson(text: string, pointer: string | undefined): string[] {
  const lines = pointer ? [] : text.split('\n').filter((line) => line.trim() !== '');
  if (lines.length > 1 && /^\s*\{.*\}\s*$/s.test(lines[0] ?? '')) {
    // A bad line costs only itself, but a bad last one means that the rest may be missing.
    parseJson(lines.at(-1) ?? '');
    return lines.map((line) => line.trim());
  }
  let value = parseJson(text);
  for (const token of (pointer ?? '').split('/').slice(1)) {
    const key = token.replaceAll('~1', '/').replaceAll('~0', '~');
    const container = isObject(value) || Array.isArray(value) ? (value as JsonObject) : {};
    value = Object.hasOwn(container, key) ? container[key] : undefined;
  }
  if (Array.isArray(value)) return value.map(jsonText);
  if (isObject(value) && Object.keys(value).length > 0) return [jsonText(value)];
  throw new FreshetError('invalid', `the reply has no records${pointer ? ` at '${pointer}'` : ''}`, {
    hint: "'records' is a JSON Pointer to the array of records, such as '/data/stations'.",
  });
}
