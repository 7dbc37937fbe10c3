export const LF = 0x0a;
export const CR = 0x0d;
export const SPACE = 0x20;
export const QUOTE = 0x22;

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function isSpace(byte: number | undefined): boolean {
  return byte === SPACE || (byte !== undefined && byte >= 0x09 && byte <= CR);
}

export function skipSpace(bytes: Buffer, from: number, to = bytes.length): number {
  let at = from;
  while (at < to && isSpace(bytes[at])) at++;
  return at;
}

/** Passes a byte-order mark, which joined files also have on later lines. */
export function skipMark(bytes: Buffer, at: number): number {
  return bytes[at] === 0xef && bytes[at + 1] === 0xbb && bytes[at + 2] === 0xbf ? at + 3 : at;
}

/** The next line feed, or the end of the bytes. */
export function lineEnd(bytes: Buffer, from: number): number {
  const end = bytes.indexOf(LF, from);
  return end < 0 ? bytes.length : end;
}

export function countLines(bytes: Buffer, from = 0, to = bytes.length): number {
  let count = 0;
  for (let at = bytes.indexOf(LF, from); at >= 0 && at < to; at = bytes.indexOf(LF, at + 1)) count++;
  return count;
}

const PIECE = 1 << 16;

/** Whole lines, few enough to stay in the processor's cache. */
export function* pieces(bytes: Buffer, encoding: 'latin1' | 'utf8'): Generator<string> {
  for (let start = 0; start < bytes.length;) {
    const end = bytes.indexOf(LF, start + PIECE) + 1 || bytes.length;
    yield bytes.toString(encoding, start, end);
    start = end;
  }
}

/** Whether a pattern occurs within a line of UTF-8 text. */
export function matches(bytes: Buffer, pattern: RegExp): boolean {
  for (const text of pieces(bytes, 'utf8')) if (pattern.test(text)) return true;
  return false;
}
