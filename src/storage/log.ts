// A log segment is a row of records: checksum, header length, body length (32 bits each, little-endian), a JSON
// header and the body's bytes. The checksum is the CRC-32 of all that follows it in the record. Zeros may follow
// the last record.
import { constants, type FileHandle, open, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { crc32 } from 'node:zlib';
import { writeAt } from '../write-at.ts';
import { syncPath } from './durable.ts';

export interface LogRecord<Header> {
  header: Header;
  body: Uint8Array;
}

const prefixBytes = 12;
/**
 * Small records go into zeros that were written ahead. A sync that makes a file longer has to wait for the file
 * system's journal, and so for what other files have to write.
 */
const roomBytes = 256 << 10;

export class LogSegment<Header> {
  readonly #path: string;
  #handle: FileHandle | undefined;
  #bytes = 0;
  #fileBytes = 0;

  constructor(path: string) {
    this.#path = path;
  }

  get bytes(): number {
    return this.#bytes;
  }

  /** The records up to the first that is not whole: a write that a crash cut off was never acknowledged. */
  async recover(): Promise<LogRecord<Header>[]> {
    const data = await readFile(this.#path).catch((error: NodeJS.ErrnoException) => {
      if (error.code === 'ENOENT') return Buffer.alloc(0);
      throw error;
    });
    const records: LogRecord<Header>[] = [];
    for (let at = 0; at + prefixBytes <= data.length; at = this.#bytes) {
      const bodyAt = at + prefixBytes + data.readUInt32LE(at + 4);
      const end = bodyAt + data.readUInt32LE(at + 8);
      if (end > data.length || crc32(data.subarray(at + 4, end)) !== data.readUInt32LE(at)) break;
      records.push({
        header: JSON.parse(data.toString('utf8', at + prefixBytes, bodyAt)),
        body: data.subarray(bodyAt, end),
      });
      this.#bytes = end;
    }
    return records;
  }

  /** Resolves once the records are on disk. */
  async append(records: LogRecord<Header>[]): Promise<void> {
    const data = Buffer.concat(records.flatMap(encode));
    const handle = this.#handle ?? (await this.#open());
    const end = this.#bytes + data.length;
    const padded =
      end > this.#fileBytes && data.length < roomBytes / 8 ? Buffer.concat([data, Buffer.alloc(roomBytes)]) : data;
    await writeAt(handle, padded, this.#bytes);
    this.#fileBytes = Math.max(this.#fileBytes, this.#bytes + padded.length);
    await handle.datasync();
    this.#bytes = end;
  }

  /** Takes back all that was appended since the segment had this size. */
  async cutTo(bytes: number): Promise<void> {
    this.#bytes = bytes;
    await this.close();
    await this.#open();
  }

  async close(): Promise<void> {
    const handle = this.#handle;
    this.#handle = undefined;
    await handle?.close();
  }

  async #open(): Promise<FileHandle> {
    const handle = await open(this.#path, constants.O_WRONLY | constants.O_CREAT, 0o600);
    try {
      await handle.truncate(this.#bytes);
      this.#fileBytes = this.#bytes;
      await handle.datasync();
      await syncPath(dirname(this.#path));
    } catch (error) {
      await handle.close();
      throw error;
    }
    this.#handle = handle;
    return handle;
  }
}

function encode({ header, body }: LogRecord<unknown>): Uint8Array[] {
  const json = Buffer.from(JSON.stringify(header));
  const prefix = Buffer.alloc(prefixBytes);
  prefix.writeUInt32LE(json.length, 4);
  prefix.writeUInt32LE(body.length, 8);
  const head = crc32(json, crc32(prefix.subarray(4)));
  prefix.writeUInt32LE(body.length > 0 ? crc32(body, head) : head, 0);
  return [prefix, json, body];
}
