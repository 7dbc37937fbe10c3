import { fastWriter, parquetFiles, writeStateFile } from '../../delivery/parquet.ts';
import type { Column, Connection } from '../../sql/database.ts';
import { literal } from '../../sql/quote.ts';
import type { LakeFolder } from './folder.ts';
import { partitionFolder, partitionValue } from './layout.ts';

/** A file that readers cannot see yet. `staged` is relative to the lake. */
export interface Staged {
  staged: string;
  rows: number;
  bytes: number;
  /** Quick to write and large: it is only read back. */
  draft: boolean;
}

const draftWriter = 'FORMAT parquet, COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 0';

/** Writes the files of one sync. */
export class Staging {
  readonly #connection: Connection;
  readonly #folder: LakeFolder;
  readonly #stateDirectory: string;
  #count = 0;

  constructor(connection: Connection, folder: LakeFolder, stateDirectory: string) {
    this.#connection = connection;
    this.#folder = folder;
    this.#stateDirectory = stateDirectory;
  }

  read(parts: Staged[]): string {
    return parquetFiles(...parts.map((part) => this.#folder.resolve(part.staged)));
  }

  async write(select: string): Promise<Staged> {
    return (await this.#copy(select, false, 'PRESERVE_ORDER false'))[0] as Staged;
  }

  /** Writes the rows of each SELECT in one pass, and gives the files for each folder. */
  async writePartitions(selects: string[], partitionBy: Column[], draft: boolean): Promise<Map<string, Staged[]>> {
    const partitions = new Map<string, Staged[]>();
    for (const select of selects) {
      const keyed = `SELECT *, ${partitionKey(partitionBy)} AS __partition FROM (${select})`;
      const parts = partitionBy.length
        ? await this.#copy(keyed, draft, `PARTITION_BY (__partition), FILE_EXTENSION 'tmp'`)
        : await this.#copy(select, draft, 'PRESERVE_ORDER false');
      for (const part of parts.filter(({ rows }) => rows > 0)) {
        const key = part.staged.split('/')[2] ?? '';
        partitions.set(key, [...(partitions.get(key) ?? []), part]);
      }
    }
    const folders = new Map<string, Staged[]>();
    for (const parts of partitions.values()) {
      const { texts } = await this.#connection.row<{ texts: (string | null)[] }>(
        `SELECT ${partitionTexts(partitionBy)} AS texts FROM ${this.read(parts.slice(0, 1))} LIMIT 1`,
      );
      folders.set(partitionFolder(partitionBy, texts), parts);
    }
    return folders;
  }

  /** Writes rows without their `_at`, which goes to a file of stamps in the same order. */
  async writeStamped(select: string): Promise<Staged & { stamps: string }> {
    const rows = this.read(await this.#copy(select, true, 'PRESERVE_ORDER false'));
    const [data] = await this.#copy(`SELECT * EXCLUDE (_at) FROM ${rows}`, false, 'PRESERVE_ORDER true');
    const { name } = await writeStateFile(this.#connection, this.#stateDirectory, `SELECT _at FROM ${rows}`);
    return { ...(data as Staged), stamps: name };
  }

  async #copy(select: string, draft: boolean, options: string): Promise<Staged[]> {
    if (this.#count === 0) await this.#folder.makeFolder(this.#folder.staging);
    const name = `${this.#folder.staging}/${this.#count++}.tmp`;
    const path = this.#folder.resolve(name);
    const files = await this.#connection.rows<{ filename: string; count: bigint; file_size_bytes: bigint }>(
      `COPY (${select}) TO ${literal(path)} (${draft ? draftWriter : fastWriter}, RETURN_STATS, ${options})`,
    );
    return files.map((file) => ({
      staged: name + file.filename.slice(path.length).replaceAll('\\', '/'),
      rows: Number(file.count),
      bytes: Number(file.file_size_bytes),
      draft,
    }));
  }
}

/** SQL for a number that tells partitions apart. Unlike their values, it is always a fit name for a folder. */
export function partitionKey(partitionBy: Column[]): string {
  return `hash(${partitionBy.map(partitionValue).join(', ') || 0})`;
}

export function partitionTexts(partitionBy: Column[], pick = (value: string): string => value): string {
  return `[${partitionBy.map((column) => `${pick(partitionValue(column))}::VARCHAR`).join(', ')}]::VARCHAR[]`;
}
