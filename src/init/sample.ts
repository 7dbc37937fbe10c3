import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { createGunzip } from 'node:zlib';
import { FreshetError, messageOf } from '../error.ts';
import { LF } from '../formats/framing/bytes.ts';

/** As much of a file as is looked at, whatever its size. */
export interface Sample {
  path: string;
  /** What messages call it. */
  origin: string;
  head: Buffer;
  /** The head is all there is. */
  whole: boolean;
  /** Whole lines from further on, the last ones among them. */
  later: Buffer;
}

const headBytes = 3 << 20;
const stretches = { count: 16, bytes: 1 << 16 };

export async function sampleOf(path: string, origin: string): Promise<Sample> {
  try {
    const gzipped = /\.gz$/i.test(path);
    const head = await headOf(path, gzipped);
    const whole = head.length < headBytes;
    return {
      path,
      origin,
      head,
      whole,
      later: whole || gzipped ? Buffer.alloc(0) : await linesAfter(path, head.length),
    };
  } catch (cause) {
    throw new FreshetError('failed', `Cannot read ${origin}: ${messageOf(cause)}`, { cause });
  }
}

async function headOf(path: string, gzipped: boolean): Promise<Buffer> {
  const file = createReadStream(path);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of gzipped ? file.compose(createGunzip()) : file) {
      chunks.push(chunk);
      size += chunk.length;
      if (size >= headBytes) break;
    }
  } finally {
    file.destroy();
  }
  return Buffer.concat(chunks);
}

async function linesAfter(path: string, start: number): Promise<Buffer> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const step = Math.ceil((size - start) / stretches.count);
    const length = Math.min(step, stretches.bytes);
    const pieces: Buffer[] = [];
    for (let end = size; length > 0 && end > start; end -= step) {
      const { buffer } = await file.read(Buffer.alloc(length), 0, length, end - length);
      pieces.unshift(buffer.subarray(buffer.indexOf(LF) + 1, buffer.lastIndexOf(LF) + 1));
    }
    return Buffer.concat(pieces);
  } finally {
    await file.close();
  }
}
