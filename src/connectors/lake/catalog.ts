import type { Range } from '../../delivery/feed.ts';
import { everything } from '../../delivery/range.ts';

/**
 * A lake's progress. Its feed's axis is cut into segments, and a segment has one file in each partition where it
 * has rows. So each row has one file, and a revision replaces that file under the same name.
 */
export interface Catalog {
  /** The columns, partitions and axis that the files were written for. */
  layout: string;
  fingerprint: string | undefined;
  /** In order, and together the whole axis. */
  segments: Segment[];
  /** The greatest `_at` that the lake has been brought up to. */
  through: number;
  /** Rows up to this `_at` stay as they are: retention may have taken them from the feed. */
  floor: number;
  /** Whether files above the floor have stamps. Once retention has been possible, they always do. */
  stamped: boolean;
  /** Files of an earlier layout, which hold only expired rows and never change. */
  retired: string[];
  /** Numbers the next file. */
  serial: number;
  /** Committed, but perhaps not yet done. Doing them twice is harmless. */
  pending: Move[];
}

export interface Segment extends Range {
  files: LakeFile[];
}

export interface LakeFile {
  folder: string;
  name: string;
  rows: number;
  bytes: number;
  /** A file in the state directory with each row's `_at`, in order. It tells which rows have expired. */
  stamps?: string;
}

/** Puts a staged file at `path`, or deletes `path`. Both are relative to the lake. */
export interface Move {
  staged?: string;
  path: string;
}

export function emptyCatalog(layout: string): Catalog {
  return {
    layout,
    fingerprint: undefined,
    segments: [{ ...everything, files: [] }],
    through: -Infinity,
    floor: -Infinity,
    stamped: false,
    retired: [],
    serial: 0,
    pending: [],
  };
}

/** Segments that end up under the floor never change again, so they need no stamps. */
export function raiseFloor(catalog: Catalog, at: number): void {
  catalog.floor = Math.max(catalog.floor, at);
  for (const { to, files } of catalog.segments) {
    for (const file of to <= catalog.floor ? files : []) delete file.stamps;
  }
}

export function filesOf(catalog: Catalog): LakeFile[] {
  return catalog.segments.flatMap((segment) => segment.files);
}

export function stampsOf(catalog: Catalog): string[] {
  return filesOf(catalog).flatMap((file) => file.stamps ?? []);
}

export function pathOf(file: LakeFile): string {
  return file.folder + file.name;
}

export function rowsIn(parts: { rows: number }[]): number {
  return parts.reduce((sum, part) => sum + part.rows, 0);
}
