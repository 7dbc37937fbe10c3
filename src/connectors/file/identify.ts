import { crc32 } from 'node:zlib';
import { type Content, checksum, isCompressed, withContent } from './content.ts';
import { type Fingerprint, fingerprintOf, headLength, holds, seemsToHold } from './fingerprint.ts';
import { type Entry, namesOf, stemsOf } from './ledger.ts';
import type { Listed } from './listing.ts';

/** What a file is that has no entry. */
export type Identity =
  | { is: 'new' }
  /** It holds the bytes of an entry that is gone, and perhaps more. */
  | { is: 'successor'; of: Entry }
  /** All of it has been read from another file. */
  | { is: 'copy'; print: Fingerprint }
  /** It looks like a copy in the making. */
  | { is: 'undecided' };

export interface Stranger {
  file: Listed;
  /** Its path within the project. */
  local: string;
  content: Content;
}

/** Files with unrelated names can be the same by chance, as two orders for one item are, but not at this size. */
const beyondChance = 4096;

/** `fileOf` gives the file of an entry that is not gone. */
export async function identify(
  stranger: Stranger,
  entries: Entry[],
  fileOf: (entry: Entry) => Listed | undefined,
): Promise<Identity> {
  const { file, local, content } = stranger;
  const compressed = isCompressed(file.path);
  const { name } = namesOf(local);
  const stems = stemsOf(local);
  const related = (entry: Entry): boolean =>
    entry.name === name ||
    entry.gone === 'truncated' ||
    (compressed && !entry.gzip) ||
    (!entry.rotated && stems.includes(entry.stem));
  const alike = await startingAlike(content, entries);
  let measured: Promise<Fingerprint> | undefined;
  const whole = (): Promise<Fingerprint> => {
    measured ??= fingerprintOf(content);
    return measured;
  };

  for (const entry of alike.filter(({ gone }) => gone).sort((a, b) => b.offset - a.offset)) {
    if (related(entry)) {
      if (await holds(content, entry)) return { is: 'successor', of: entry };
    } else if (entry.offset >= beyondChance && (compressed || file.size === entry.offset)) {
      const print = await whole();
      if (print.offset === entry.offset && print.sum === entry.sum) return { is: 'successor', of: entry };
    }
  }

  for (const entry of alike) {
    if (entry.gone) {
      // Lines that were written between a copy and its truncation have been read, but are not in the copy.
      const earlier = entry.gone === 'truncated' && stems.includes(entry.stem) && file.modified <= entry.modified;
      if (!earlier || entry.name === name) continue;
      const print = await whole();
      if (print.offset < entry.offset && print.offset >= headLength) return { is: 'copy', print };
      continue;
    }
    const length = compressed ? (await whole()).offset : file.size;
    if (!related(entry) && length < beyondChance) continue;
    if (length === entry.offset) {
      const print = await whole();
      if (print.sum === entry.sum) return { is: 'copy', print };
      continue;
    }
    const original = fileOf(entry);
    const verdict = original && (await withContent(original, (bytes) => compare(bytes, entry, length)));
    if (verdict?.is !== 'new') return verdict ?? { is: 'undecided' };
  }
  return { is: 'new' };

  /** Is the stranger, of this length, the start of a file that is still there? */
  async function compare(original: Content, entry: Entry, length: number): Promise<Identity> {
    const from = Math.max(0, length - headLength);
    if ((await checksum(original, from, length)) === (await checksum(content, from, length))) {
      if (length > entry.offset) return { is: 'undecided' };
      const print = await whole();
      if (await holds(original, print)) return { is: 'copy', print };
    }
    // The original may have been truncated just now, which would explain the difference.
    return { is: entry.gzip || (await seemsToHold(original, entry)) ? 'new' : 'undecided' };
  }
}

/** The entries whose first bytes the content has. A content too short to tell is like them all. */
async function startingAlike(content: Content, entries: Entry[]): Promise<Entry[]> {
  const start = Buffer.allocUnsafe(headLength);
  const length = await content.read(start, 0);
  return entries.filter(({ offset, head }) => {
    const known = Math.min(offset, headLength);
    return offset > 0 && (length < known || crc32(start.subarray(0, known)) === head);
  });
}
