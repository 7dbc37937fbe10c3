import { mkdtemp, rm, symlink } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';

/** macOS holds the fewest bytes in a socket's address. Node cuts a longer path short without a word. */
const ADDRESS_LIMIT = 103;

/** The socket has a folder of its own, whose mode keeps other users out from the moment it exists. */
export function socketPath(dataDirectory: string): string {
  return resolve(dataDirectory, 'control', 'socket');
}

/** Gives `use` a name for the socket that fits in an address: for a long path, one through a passing link. */
export async function withAddress<T>(path: string, use: (address: string) => Promise<T>): Promise<T> {
  if (Buffer.byteLength(path) <= ADDRESS_LIMIT) return use(path);
  // Not TMPDIR, which may be long itself.
  const shortcut = await mkdtemp('/tmp/freshet-');
  try {
    await symlink(dirname(path), join(shortcut, 'to'));
    return await use(join(shortcut, 'to', basename(path)));
  } finally {
    await rm(shortcut, { recursive: true });
  }
}
