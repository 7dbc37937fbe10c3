// The manifest is the one commit point of a data directory: what it does not name is not data.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { FreshetError, messageOf } from '../error.ts';
import type { InputSpec } from '../plan/catalog.ts';
import type { Column } from '../sql/database.ts';
import { replaceFile } from './durable.ts';

export const formatVersion = 1;

/** Times are epoch milliseconds, and ranges include both ends. */
export interface HistoryFile {
  /** Relative to the data directory. */
  path: string;
  rows: number;
  bytes: number;
  /** An index into the input's `layouts`. */
  layout: number;
  seq: [number, number];
  arrived: [number, number];
  /** Of the layout's time column, if every row has one. */
  time?: [number, number];
}

/** The columns that files were written with. */
export interface FileLayout {
  generatedWith?: string;
  columns: (Column & { generated?: string })[];
  time?: string;
  /** The primary key that its rows were admitted under. */
  key: string[];
}

export interface InputEntry {
  layouts: FileLayout[];
  /** In the order of arrival. */
  files: HistoryFile[];
  /** The next sequence number. */
  through: number;
  accepted: number;
  rejected: number;
  watermark?: number;
  /** Where the source goes on. */
  position?: unknown;
  /** Counts the times that rows were erased, after which its views are rebuilt. */
  erasures: number;
  /** Counts the times that retention dropped rows. */
  drops: number;
  /** The greatest sequence number that retention has dropped. */
  droppedThrough?: number;
  /** A row with an earlier event time belongs to a frozen window. */
  frozenBefore?: number;
}

export interface FrozenEntry {
  /** The view's meaning when its windows were frozen. */
  meaning: string;
  /** Windows that end at or before this are frozen. */
  through: number;
  /** The view's own retention has removed the windows up to this. */
  expiredThrough?: number;
  files: { path: string; rows: number; through: number }[];
}

/** What it takes to read the log as it was read when it was written. */
export interface Definitions {
  timeZone: string;
  macros: string[];
  inputs: InputSpec[];
}

export interface Manifest {
  format: number;
  /** Tells this directory's view state from that of any other. */
  id: string;
  /** The log segment with the rows that are in no file yet. */
  log: number;
  definitions?: Definitions;
  inputs: Record<string, InputEntry>;
  frozen: Record<string, FrozenEntry>;
  /** The files of idempotency keys, oldest first. */
  keys?: string[];
}

export const manifestName = 'manifest.json';

/** What stands in place of the manifest while a backup is written. */
export const unfinishedManifest = '{"format":"unfinished"}\n';

export async function readManifest(directory: string): Promise<Manifest | undefined> {
  const path = join(directory, manifestName);
  let manifest: Manifest;
  try {
    manifest = JSON.parse(await readFile(path, 'utf8'));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw new FreshetError('failed', `cannot read "${path}": ${messageOf(error)}`, { cause: error });
  }
  if (manifest.format === formatVersion) return manifest;
  if (String(manifest.format) === 'unfinished') {
    throw new FreshetError('failed', `"${directory}" is a backup that has not finished`, { hint: 'Use another one.' });
  }
  throw new FreshetError('failed', `"${directory}" holds data of format ${manifest.format}, not ${formatVersion}`, {
    hint: 'A newer version of Freshet wrote it. Use that version.',
  });
}

export function writeManifest(directory: string, manifest: Manifest): Promise<void> {
  return replaceFile(join(directory, manifestName), `${JSON.stringify(manifest)}\n`);
}

export function filesOf({ inputs, frozen, keys = [] }: Manifest): string[] {
  const relations = [...Object.values(inputs), ...Object.values(frozen)];
  return [...relations.flatMap(({ files }) => files.map(({ path }) => path)), ...keys];
}
