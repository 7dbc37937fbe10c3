import { basename, dirname } from 'node:path';
import { digest } from '../digest.ts';
import type { Fingerprint } from './fingerprint.ts';

/** How far one file has been read. Names are digests, since a path may come from the environment. */
export interface Entry extends Fingerprint {
  id: string;
  name: string;
  /** The folder and the name up to its first dot, which rotation keeps. */
  stem: string;
  modified: number;
  framing?: unknown;
  /** The file's stamp, if all of it has been read. */
  finished?: string;
  gzip?: true;
  /** Its bytes were skipped, having been read from another file. */
  copy?: true;
  /** It has changed its name, so no writer is going to finish its last line. */
  rotated?: true;
  /** Its bytes are no longer where they were. A rotated or compressed copy may yet turn up. */
  gone?: 'deleted' | 'truncated';
}

/** The file source's position. */
export interface Ledger {
  pattern: string;
  entries: Entry[];
}

const goneKept = 200;

/** Adds an entry, and forgets the oldest of those that are gone. */
export function withEntry(entries: Entry[], entry: Entry): Entry[] {
  const forgotten = new Set(entries.filter(({ gone }) => gone).slice(0, -goneKept));
  return [...entries.filter((kept) => !forgotten.has(kept)), entry];
}

export function namesOf(path: string): Pick<Entry, 'name' | 'stem'> {
  return { name: digest(path), stem: digest(`${dirname(path)}/${basename(path).replace(/(?<=.)\..*/s, '')}`) };
}

/** The stems that a file may have been rotated from: `app` for `app.log.1` and for `app-2026-01-01.log`. */
export function stemsOf(path: string): string[] {
  const name = basename(path);
  return [...name.matchAll(/[-._]|$/g)].map(({ index }) => digest(`${dirname(path)}/${name.slice(0, index)}`));
}

/**
 * The name that a path had before rotation added a number or a date to it. With `dated`, a date may also stand before
 * the ending, as in `app-2026-01-01.log`. A mere number there may be another worker's log.
 */
export function nameBeforeRotation(path: string, dated: boolean): string | undefined {
  const inside = dated ? /^(.+?)[-._]\d{4}-?\d\d-?\d\d[-\d_T.]*(\.(?!gz$)[a-z]+)(?:\.gz)?$/.exec(path) : null;
  const before = inside ? `${inside[1]}${inside[2]}` : /^(.+?)[-._]\d[-\d_T]*(\.gz)?$/.exec(path)?.[1];
  return before && digest(before);
}
