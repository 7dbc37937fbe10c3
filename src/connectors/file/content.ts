import { type FileHandle, open } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { crc32, createGunzip, type Gunzip } from 'node:zlib';
import type { Listed } from './listing.ts';

const mebibyte = 1 << 20;

export function isCompressed(path: string): boolean {
  return /\.gz$/i.test(path);
}

/** A file's bytes up to its listed size, inflated if need be. A gzip file is quick to read only forwards. */
export interface Content {
  /** Fills `target` from `position`, and stops short only at the end. */
  read(target: Uint8Array, position: number): Promise<number>;
  close(): Promise<void>;
}

/** Resolves to undefined if the path no longer names that file. */
export async function openContent(file: Listed): Promise<Content | undefined> {
  const handle = await open(file.path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
  });
  if (!handle) return undefined;
  if (!file.id.startsWith(`${(await handle.stat({ bigint: true })).ino}.`)) {
    await handle.close();
    return undefined;
  }
  const plain = plainContent(handle, file.size);
  return isCompressed(file.path) ? new GzipContent(plain) : plain;
}

export async function withContent<T>(file: Listed, use: (content: Content) => Promise<T>): Promise<T | undefined> {
  const content = await openContent(file);
  try {
    return content && (await use(content));
  } finally {
    await content?.close();
  }
}

/** The CRC-32 of the bytes from `start` to `end`, or undefined if there are fewer. */
export async function checksum(content: Content, start: number, end: number): Promise<number | undefined> {
  const buffer = Buffer.allocUnsafe(Math.min(end - start, mebibyte));
  let sum = 0;
  for (let position = start; position < end; position += buffer.length) {
    const part = buffer.subarray(0, end - position);
    if ((await content.read(part, position)) < part.length) return undefined;
    sum = crc32(part, sum);
  }
  return sum;
}

function plainContent(handle: FileHandle, size: number): Content {
  return {
    async read(target, position) {
      const wanted = Math.min(target.length, size - position);
      let filled = 0;
      while (filled < wanted) {
        const { bytesRead } = await handle.read(target, filled, wanted - filled, position + filled);
        if (bytesRead === 0) break;
        filled += bytesRead;
      }
      return filled;
    },
    close: () => handle.close(),
  };
}

export class GzipContent implements Content {
  readonly #plain: Content;
  #gunzip: Gunzip | undefined;
  #chunks: AsyncIterator<Buffer> | undefined;
  #chunk: Buffer = Buffer.alloc(0);
  #chunkStart = 0;

  constructor(plain: Content) {
    this.#plain = plain;
  }

  /** How many compressed bytes have been inflated. */
  get progress(): number {
    return this.#gunzip?.bytesWritten ?? 0;
  }

  async read(target: Uint8Array, position: number): Promise<number> {
    if (!this.#chunks || position < this.#chunkStart) this.#chunks = this.#restart();
    let filled = 0;
    while (filled < target.length) {
      const from = position + filled - this.#chunkStart;
      if (from < this.#chunk.length) {
        filled += this.#chunk.copy(target, filled, from);
        continue;
      }
      const next = await this.#chunks.next();
      if (next.done) break;
      this.#chunkStart += this.#chunk.length;
      this.#chunk = next.value;
    }
    return filled;
  }

  close(): Promise<void> {
    this.#gunzip?.destroy();
    return this.#plain.close();
  }

  #restart(): AsyncIterator<Buffer> {
    this.#gunzip?.destroy();
    this.#chunk = Buffer.alloc(0);
    this.#chunkStart = 0;
    this.#gunzip = createGunzip({ chunkSize: mebibyte });
    // A failure also ends the iterator, which is where it is noticed.
    pipeline(this.#compressed(), this.#gunzip).catch(() => {});
    return this.#gunzip[Symbol.asyncIterator]();
  }

  async *#compressed(): AsyncGenerator<Buffer> {
    for (let position = 0; ;) {
      const buffer = Buffer.allocUnsafe(mebibyte / 4);
      const length = await this.#plain.read(buffer, position);
      if (length === 0) return;
      position += length;
      yield buffer.subarray(0, length);
    }
  }
}
