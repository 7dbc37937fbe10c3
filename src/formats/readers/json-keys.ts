// read_json matches keys exactly, and says nothing of those that it skips. These searches of the bytes make up for it.
import { matches, pieces } from '../framing/bytes.ts';

export function escapeRegExp(text: string): string {
  return text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
}

function keyPattern(names: string[]): string {
  return `"(${names.map((name) => escapeRegExp(JSON.stringify(name).slice(1, -1))).join('|')})"\\s*:`;
}

/** How the first records spell a key, and the start of its value. */
export function sampleKey(bytes: Buffer, name: string): { key: string; value: string } | undefined {
  const match = new RegExp(`${keyPattern([name])}\\s*(.{1,20})`, 'iu').exec(bytes.toString('utf8', 0, 4096));
  return match ? { key: JSON.parse(`"${match[1]}"`), value: match[2] as string } : undefined;
}

/** Whether any of `names` may occur as a key with a spelling that is not in `allowed`. */
export function hasOtherSpelling(bytes: Buffer, names: string[], allowed: string[]): boolean {
  if (names.length === 0) return false;
  const reach = 6 * Math.max(...names.map((name) => name.length));
  const escapedKey = new RegExp(`\\\\[u/][^"]{0,${reach}}"\\s*:`);
  // A name that is plain ASCII can be told from its other cases inside the pattern, so that it never matches.
  const plain = names.every((name) => /^\w+$/.test(name));
  const cases = (name: string): string => name.replace(/[a-z]/gi, (c) => `[${c.toLowerCase()}${c.toUpperCase()}]`);
  const pattern = plain
    ? new RegExp(`"(${names.map(cases).join('|')})"(?<!"(?:${allowed.join('|')})")\\s*:`, 'g')
    : new RegExp(keyPattern(names), 'giu');
  for (const text of pieces(bytes, plain ? 'latin1' : 'utf8')) {
    if (text.includes('\\') && escapedKey.test(text)) return true;
    for (const [, key = ''] of text.matchAll(pattern)) if (!allowed.includes(key)) return true;
  }
  return false;
}

/** Whether any of `names` may have a number with more digits than a double keeps. */
export function hasLongNumber(bytes: Buffer, names: string[]): boolean {
  if (names.length === 0) return false;
  const pattern = new RegExp(`${keyPattern(names)}\\s*-?[\\d.]{16}`, 'i');
  return matches(bytes, pattern);
}

/** Whether any of `names` may have `true` or `false` for its value. */
export function hasBoolean(bytes: Buffer, names: string[]): boolean {
  if (names.length === 0 || !(bytes.includes('rue') || bytes.includes('false'))) return false;
  const pattern = new RegExp(`${keyPattern(names)}\\s*[tf]`);
  return matches(bytes, pattern);
}
