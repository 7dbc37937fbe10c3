import { join } from 'node:path';
import { fastWriter, parquetFiles, writeStateFile } from '../../delivery/parquet.ts';
import type { Column, Connection } from '../../sql/database.ts';
import { identifiers, literal } from '../../sql/quote.ts';
import type { LakeFolder } from './folder.ts';
import { partitionFolder, partitionValue } from './layout.ts';

/** A file that readers cannot see yet. `staged` is relative to the lake. */
export interface Staged {
  staged: string;
  rows: number;
  bytes: number;
}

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

  async write(select: string, ordered = false): Promise<Staged> {
    return (await this.#copy(select, `PRESERVE_ORDER ${ordered}`))[0] as Staged;
  }

  /** Writes the rows in one pass, and gives the files for each folder. */
  async writePartitions(select: string, partitionBy: Column[]): Promise<Map<string, Staged[]>> {
    const keyed = `SELECT *, ${partitionKey(partitionBy)} AS __partition FROM (${select})`;
    const parts = partitionBy.length
      ? await this.#copy(keyed, `PARTITION_BY (__partition), FILE_EXTENSION 'tmp'`)
      : [await this.write(select)];
    const folders = new Map<string, Staged[]>();
    for (const part of parts.filter(({ rows }) => rows > 0)) {
      const { texts } = await this.#connection.row<{ texts: (string | null)[] }>(
        `SELECT ${partitionTexts(partitionBy)} AS texts FROM ${this.read([part])} LIMIT 1`,
      );
      const folder = partitionFolder(partitionBy, texts);
      folders.set(folder, [...(folders.get(folder) ?? []), part]);
    }
    return folders;
  }

  /** Writes rows as a file of `columns`, and their stamps in the same order. */
  async writeStamped(select: string, columns: Column[]): Promise<Staged & { stamps: string; expired: number }> {
    const rows = this.read([await this.write(select)]);
    const data = await this.write(`SELECT ${identifiers(columns.map(({ name }) => name))} FROM ${rows}`, true);
    return { ...data, ...(await this.writeStamps(`SELECT _at, _id, __expired FROM ${rows}`)) };
  }

  async writeStamps(select: string): Promise<{ stamps: string; expired: number }> {
    const { name: stamps } = await writeStateFile(this.#connection, this.#stateDirectory, select);
    const { expired } = await this.#connection.row<{ expired: number }>(
      `SELECT count(*)::DOUBLE AS expired FROM ${parquetFiles(join(this.#stateDirectory, stamps))} WHERE __expired`,
    );
    return { stamps, expired };
  }

  async #copy(select: string, options: string): Promise<Staged[]> {
    if (this.#count === 0) await this.#folder.makeFolder(this.#folder.staging);
    const name = `${this.#folder.staging}/${this.#count++}.tmp`;
    const path = this.#folder.resolve(name);
    const files = await this.#connection.rows<{ filename: string; count: bigint; file_size_bytes: bigint }>(
      `COPY (${select}) TO ${literal(path)} (${fastWriter}, RETURN_STATS, ${options})`,
    );
    return files.map((file) => ({
      staged: name + file.filename.slice(path.length).replaceAll('\\', '/'),
      rows: Number(file.count),
      bytes: Number(file.file_size_bytes),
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
