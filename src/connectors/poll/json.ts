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
