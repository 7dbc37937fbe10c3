import { crc32 } from 'node:zlib';
import { type Content, checksum } from './content.ts';

/** Enough about a file's first `offset` bytes to know them again, under any name and compressed or not. */
export interface Fingerprint {
  offset: number;
  /** The CRC-32 of all of them, of the first `headLength`, and of the last few, with their number. */
  sum: number;
  head: number;
  tail: [length: number, sum: number];
}

export const headLength = 512;
export const emptyFingerprint: Fingerprint = { offset: 0, sum: 0, head: 0, tail: [0, 0] };

export function extend(print: Fingerprint, bytes: Uint8Array): Fingerprint {
  if (bytes.length === 0) return print;
  const tail = bytes.subarray(-headLength);
  return {
    offset: print.offset + bytes.length,
    sum: crc32(bytes, print.sum),
    head: print.offset < headLength ? crc32(bytes.subarray(0, headLength - print.offset), print.head) : print.head,
    tail: [tail.length, crc32(tail)],
  };
}

export async function fingerprintOf(content: Content): Promise<Fingerprint> {
  const buffer = Buffer.allocUnsafe(1 << 20);
  for (let print = emptyFingerprint; ;) {
    const length = await content.read(buffer, print.offset);
    print = extend(print, buffer.subarray(0, length));
    if (length < buffer.length) return print;
  }
}

/** Whether both ends are in place. It costs two small reads, and is enough to notice a truncation. */
export async function seemsToHold(content: Content, { offset, head, tail }: Fingerprint): Promise<boolean> {
  return (
    (await checksum(content, 0, Math.min(offset, headLength))) === head &&
    (await checksum(content, offset - tail[0], offset)) === tail[1]
  );
}

export async function holds(content: Content, print: Fingerprint): Promise<boolean> {
  return (await checksum(content, 0, print.offset)) === print.sum;
}
