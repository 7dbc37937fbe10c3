// Finds where JSON values start and end without parsing them, which would round long numbers.
import { isSpace, QUOTE, skipSpace } from './bytes.ts';

export const OPEN_OBJECT = 0x7b;
export const OPEN_ARRAY = 0x5b;
export const CLOSE_ARRAY = 0x5d;
const COMMA = 0x2c;
const CLOSE_OBJECT = 0x7d;
const BACKSLASH = 0x5c;

/** The offset after the value at `start`, or -1 if the bytes end first. */
export function valueEnd(bytes: Buffer, start: number): number {
  const nested = bytes[start] === OPEN_OBJECT || bytes[start] === OPEN_ARRAY || bytes[start] === QUOTE;
  let depth = 0;
  for (let at = nested ? start : start + 1; at < bytes.length; at++) {
    const byte = bytes[at];
    if (!nested) {
      if (byte === COMMA || byte === CLOSE_ARRAY || byte === CLOSE_OBJECT || isSpace(byte)) return at;
      continue;
    }
    if (byte === QUOTE) {
      for (at++; at < bytes.length && bytes[at] !== QUOTE; at++) if (bytes[at] === BACKSLASH) at++;
      if (at >= bytes.length) return -1;
    } else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) depth++;
    else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) depth--;
    if (depth === 0) return at + 1;
  }
  return -1;
}

export function skipCommas(bytes: Buffer, from: number): number {
  let at = from;
  while (bytes[at] === COMMA || isSpace(bytes[at])) at++;
  return at;
}

/** The start and end of each element of a whole array, or of each key and each value of a whole object. */
export function* partsOf(bytes: Buffer, start: number): Generator<[number, number]> {
  let at = skipCommas(bytes, start + 1);
  while (at < bytes.length && bytes[at] !== CLOSE_ARRAY && bytes[at] !== CLOSE_OBJECT) {
    const end = valueEnd(bytes, at);
    if (end < 0) return;
    yield [at, end];
    at = skipCommas(bytes, end);
    if (bytes[at] === 0x3a) at = skipSpace(bytes, at + 1);
  }
}

/** The start of the value that a JSON Pointer names inside the whole value at `start`. */
export function follow(bytes: Buffer, start: number, pointer: string): number | undefined {
  let at: number | undefined = start;
  for (const step of pointer.split('/').slice(1)) {
    if (at === undefined || (bytes[at] !== OPEN_ARRAY && bytes[at] !== OPEN_OBJECT)) return undefined;
    const parts: [number, number][] = [...partsOf(bytes, at)];
    const key = step.replaceAll('~1', '/').replaceAll('~0', '~');
    if (bytes[at] === OPEN_ARRAY) at = /^\d+$/.test(key) ? parts[Number(key)]?.[0] : undefined;
    else at = parts.find((_, i) => i % 2 === 1 && parsed(bytes.subarray(...(parts[i - 1] ?? []))) === key)?.[0];
  }
  return at;
}

/** The value of a small piece of JSON, or undefined if it is not valid. */
export function parsed(bytes: Buffer): unknown {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    return undefined;
  }
}
