import type { FileHandle } from 'node:fs/promises';

/** Writes all of `bytes` over what a file has there. `writeFile` would go back to the event loop for each half megabyte. */
export async function writeAt(file: FileHandle, bytes: Uint8Array, position: number): Promise<void> {
  for (let at = 0; at < bytes.length;)
    at += (await file.write(bytes, at, Math.min(bytes.length - at, 1 << 30), position + at)).bytesWritten;
}
