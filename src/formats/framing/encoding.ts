import { FreshetError } from '../../error.ts';
import { LF } from './bytes.ts';

const hint = "Name its encoding, as in encoding = 'windows-1252' or encoding = 'utf-16le'.";

export function isForeign(encoding: string | undefined): encoding is string {
  return encoding !== undefined && new TextDecoder(encoding).encoding !== 'utf-8';
}

export function toUtf8(bytes: Buffer, encoding: string, origin: string): Buffer {
  const decoder = new TextDecoder(encoding, { fatal: true });
  try {
    return Buffer.from(decoder.decode(bytes));
  } catch (cause) {
    throw new FreshetError('invalid', `${origin} is not ${decoder.encoding} text`, { hint, cause });
  }
}

/** Refuses a file that is plainly not UTF-8, whose lines would all be rejects. */
export function requireText(bytes: Buffer, origin: string): void {
  const start = bytes.toString('hex', 0, 4);
  const wide = /^fffe|^(?!00)..00(?!00)..00/.test(start) ? 'le' : /^feff|^00(?!00)..00(?!00)/.test(start) ? 'be' : '';
  if (wide) {
    throw new FreshetError('invalid', `${origin} is UTF-16, not UTF-8`, { hint: `Set encoding = 'utf-16${wide}'.` });
  }
  if (start === '504b0304' || start.startsWith('1f8b')) {
    throw new FreshetError('invalid', `${origin} is a compressed file or a spreadsheet, not text`, {
      hint: 'Unpack it, or save it as CSV.',
    });
  }
}

/** The offset after `limit` whole lines, or after the last whole line, of bytes in any encoding. */
export function afterLines(bytes: Buffer, encoding: string, limit = Number.POSITIVE_INFINITY): number {
  const name = new TextDecoder(encoding).encoding;
  const feed = Buffer.from(name === 'utf-16le' ? [LF, 0] : name === 'utf-16be' ? [0, LF] : [LF]);
  let end = 0;
  let lines = 0;
  for (let at = bytes.indexOf(feed); at >= 0 && lines < limit; at = bytes.indexOf(feed, at + 1)) {
    if (at % feed.length !== 0) continue;
    end = at + feed.length;
    lines++;
  }
  return end;
}
