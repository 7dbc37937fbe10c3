import { writeStateFile } from '../../delivery/parquet.ts';
import type { Column, Connection } from '../../sql/database.ts';
import { literal } from '../../sql/quote.ts';
import { readParquet, writers } from '../../storage/parquet.ts';
import type { LakeFolder } from './folder.ts';
import { partitionFolder, partitionValue } from './layout.ts';

/** A file that readers cannot see yet. `staged` is relative to the lake. */
export interface Staged {
  staged: string;
  rows: number;
  bytes: number;
}

/** The rows for one folder. `file` holds just these rows, if there is one that is fit to publish. */
export interface Rows {
  select: string;
  file?: Staged | undefined;
}

/** Quick to write and to read back, and too large to keep. */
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

  async write(select: string, ordered = false): Promise<Staged> {
    return (await this.#copy(select, `${writers.quick}, PRESERVE_ORDER ${ordered}`))[0] as Staged;
  }

  /** Sorts the rows of each SELECT into folders, in one pass. */
  async partition(selects: string[], partitionBy: Column[]): Promise<Map<string, Rows>> {
    const final = selects.length === 1;
    const options = `${final ? writers.quick : draftWriter}, PARTITION_BY (__partition), FILE_EXTENSION 'tmp'`;
    const partitions = new Map<string, Staged[]>();
    for (const select of selects) {
      const keyed = `SELECT *, ${partitionKey(partitionBy)} AS __partition FROM (${select})`;
      for (const part of await this.#copy(keyed, options)) {
        const key = part.staged.split('/').at(-2) as string;
        partitions.set(key, [...(partitions.get(key) ?? []), part]);
      }
    }
    const folders = new Map<string, Rows>();
    if (partitions.size === 0) return folders;
    const pathOf = ({ staged }: Staged): string => this.#folder.resolve(staged);
    const samples = readParquet([...partitions.values()].map(([first]) => pathOf(first as Staged)));
    const found = await this.#connection.rows<{ key: bigint; texts: (string | null)[] }>(
      `SELECT ${partitionKey(partitionBy)} AS key, ${partitionTexts(partitionBy)} AS texts FROM ${samples} GROUP BY 1`,
    );
    for (const { key, texts } of found) {
      const parts = partitions.get(`__partition=${key}`) as Staged[];
      const file = final && parts.length === 1 ? parts[0] : undefined;
      folders.set(partitionFolder(partitionBy, texts), { select: `FROM ${readParquet(parts.map(pathOf))}`, file });
    }
    return folders;
  }

  /** Writes rows without their `_at`, which goes to a file of stamps in the same order. */
  async writeStamped(select: string): Promise<Staged & { stamps: string }> {
    await this.#connection.run(`CREATE OR REPLACE TEMP TABLE lake_rows AS ${select}`);
    const data = await this.write('SELECT * EXCLUDE (_at) FROM lake_rows', true);
    const { name } = await writeStateFile(this.#connection, this.#stateDirectory, 'SELECT _at FROM lake_rows');
    await this.#connection.run('DROP TABLE lake_rows');
    return { ...data, stamps: name };
  }

  async #copy(select: string, options: string): Promise<Staged[]> {
    if (this.#count === 0) await this.#folder.makeFolder(this.#folder.staging);
    const name = `${this.#folder.staging}/${this.#count++}.tmp`;
    const path = this.#folder.resolve(name);
    const files = await this.#connection.rows<{ filename: string; count: bigint; file_size_bytes: bigint }>(
      `COPY (${select}) TO ${literal(path)} (${options}, RETURN_STATS)`,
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

/** SQL for the values that name a folder, in a SELECT that groups by `partitionKey`. */
export function partitionTexts(partitionBy: Column[]): string {
  return `[${partitionBy.map((column) => `first(${partitionValue(column)})::VARCHAR`).join(', ')}]::VARCHAR[]`;
}
