import { join } from 'node:path';
import type { FeedSnapshot, Range } from '../../delivery/feed.ts';
import { through, within } from '../../delivery/range.ts';
import type { Column } from '../../sql/database.ts';
import { identifier, identifiers } from '../../sql/quote.ts';
import { readParquet } from '../../storage/parquet.ts';
import { type Catalog, type LakeFile, type Move, pathOf, type Segment } from './catalog.ts';
import type { LakeFolder } from './folder.ts';
import { hashable, partitionFolder } from './layout.ts';
import { countBuckets, slices } from './segments.ts';
import { partitionKey, partitionTexts, type Rows, Staging } from './staging.ts';

export interface LakeShape {
  folder: LakeFolder;
  stateDirectory: string;
  /** With the types that they have in the files. */
  columns: Column[];
  partitionBy: Column[];
  /** The feed's key, if a row can keep it and change its partition. */
  movingKey: string[] | undefined;
  fileRows: number;
  hasAxis: boolean;
}

/** Stages what one snapshot changes in a lake, and records it in `catalog`. Readers see nothing of it yet. */
export class Revision {
  /** The rows that it adds, and all those of the files that it revises. */
  rows = 0;
  readonly #shape: LakeShape;
  readonly #catalog: Catalog;
  readonly #snapshot: FeedSnapshot;
  readonly #staging: Staging;
  readonly #removals: Move[] = [];
  readonly #replacements: Move[] = [];
  readonly #additions: Move[] = [];

  constructor(shape: LakeShape, catalog: Catalog, snapshot: FeedSnapshot) {
    this.#shape = shape;
    this.#catalog = catalog;
    this.#snapshot = snapshot;
    this.#staging = new Staging(snapshot.connection, shape.folder, shape.stateDirectory);
  }

  /** In this order, a row leaves one file before it enters another. */
  get moves(): Move[] {
    return [...this.#removals, ...this.#replacements, ...this.#additions];
  }

  /** Adds the feed's rows in `range` to what the segment has. */
  async append(segment: Segment, range: Range): Promise<void> {
    for (const [folder, rows] of await this.#stageRows(range, 'true')) {
      const file = segment.files.find((candidate) => candidate.folder === folder);
      this.rows += (await this.#put(segment, folder, rows, file && this.#stored(file))) - (file?.rows ?? 0);
    }
  }

  /** Makes the segment hold the feed's rows in `range`, and its own expired ones. Files that do so already stay. */
  async revise(segment: Segment, range: Range): Promise<void> {
    if (segment.files.length === 0) return this.append(segment, range);
    const wanted = await this.#checksums(this.#live(range));
    const held = await this.#heldChecksums(segment.files);
    const stale: LakeFile[] = [];
    for (const file of segment.files) {
      if (held.has(file.folder) && held.get(file.folder) === wanted.get(file.folder)?.checksum)
        wanted.delete(file.folder);
      else stale.push(file);
    }
    const keys = [...wanted.values()].map(({ key }) => `${key}::UBIGINT`);
    const staged = keys.length
      ? await this.#stageRows(range, `${partitionKey(this.#shape.partitionBy)} IN (${keys.join(', ')})`)
      : new Map<string, Rows>();
    await this.#withdrawMovers(stale, staged, this.#live(range));
    const old = new Map(stale.map((file) => [file.folder, file]));
    for (const folder of new Set([...old.keys(), ...staged.keys()])) {
      const file = old.get(folder);
      const kept = file?.stamps && `FROM (${this.#stored(file)}) WHERE ${this.#expired()}`;
      this.rows += await this.#put(segment, folder, staged.get(folder), kept);
    }
  }

  /** Empties the lake for a new layout, but for the rows that the feed cannot give again. */
  async retire(): Promise<void> {
    const { segments, floor, retired } = this.#catalog;
    retired.push(...segments.flatMap(({ to, files }) => (to <= floor ? files.map(pathOf) : [])));
    for (const file of segments.flatMap(({ to, files }) => (to > floor ? files : []))) {
      const path = pathOf(file);
      const expired = `SELECT * EXCLUDE (_at) FROM (${this.#stored(file)}) WHERE ${this.#expired()}`;
      const kept = file.stamps ? await this.#staging.write(expired) : undefined;
      if (kept?.rows) retired.push(path);
      if (kept?.rows !== file.rows) this.#removals.push(kept?.rows ? { staged: kept.staged, path } : { path });
    }
  }

  /** DuckDB holds all the rows of a partitioned COPY in memory, so a large one is done in slices and then merged. */
  async #stageRows(range: Range, condition: string): Promise<Map<string, Rows>> {
    const { partitionBy, hasAxis, fileRows } = this.#shape;
    if (partitionBy.length === 0) return new Map([['', { select: this.#live(range) }]]);
    const buckets = hasAxis ? await countBuckets(this.#snapshot, range, fileRows) : [];
    const selects = slices(range, buckets, fileRows * 2).map(
      (slice) => `FROM (${this.#live(slice)}) WHERE ${condition}`,
    );
    return this.#staging.partition(selects, partitionBy);
  }

  /** Gives the segment a file in `folder` with these rows and those of `kept`, or none if there are none. Counts them. */
  async #put(segment: Segment, folder: string, rows: Rows | undefined, kept: string | undefined): Promise<number> {
    const select = [kept, rows?.select].flatMap((one) => (one ? `(${one})` : [])).join(' UNION ALL ');
    let written = kept ? undefined : rows?.file;
    if (select && this.#catalog.stamped) written = await this.#staging.writeStamped(select);
    else if (select) written ??= await this.#staging.write(select);

    const old = segment.files.find((file) => file.folder === folder);
    segment.files = segment.files.filter((file) => file !== old);
    if (written?.rows) {
      const { staged, ...contents } = written;
      const file = { folder, name: old?.name ?? this.#shape.folder.fileName(this.#catalog.serial++), ...contents };
      segment.files.push(file);
      (old ? this.#replacements : this.#additions).push({ staged, path: pathOf(file) });
    } else if (old) this.#removals.push({ path: pathOf(old) });
    return written?.rows ?? 0;
  }

  /** When two files swap rows, no order of replacing them is right. So those rows first leave both. */
  async #withdrawMovers(stale: LakeFile[], staged: Map<string, Rows>, live: string): Promise<void> {
    const { movingKey } = this.#shape;
    const replaced = stale.filter((file) => staged.has(file.folder) || file.stamps);
    if (!movingKey || replaced.length < 2 || staged.size === 0) return;
    const { connection } = this.#snapshot;
    const key = `hash(hash(${identifiers(movingKey)}))`;
    const partition = partitionKey(this.#shape.partitionBy);
    const places = (rows: string): string => `SELECT ${key} AS key, ${partition} AS place FROM ${rows}`;
    const before = readParquet(replaced.map((file) => this.#shape.folder.resolve(pathOf(file))));
    const count = await connection.run(
      `CREATE OR REPLACE TEMP TABLE lake_movers AS
       SELECT key FROM (${places(before)}) AS old JOIN (${places(`(${live})`)}) AS new
       USING (key) WHERE old.place <> new.place`,
    );
    for (const file of count > 0 ? replaced : []) {
      const path = pathOf(file);
      const rest = await this.#staging.write(
        `FROM ${readParquet([this.#shape.folder.resolve(path)])} WHERE ${key} NOT IN (FROM lake_movers)`,
      );
      if (rest.rows < file.rows) this.#removals.push({ staged: rest.staged, path });
    }
    await connection.run('DROP TABLE lake_movers');
  }

  async #checksums(live: string): Promise<Map<string, { key: bigint; checksum: string }>> {
    const { partitionBy } = this.#shape;
    const groups = await this.#snapshot.connection.rows<{ key: bigint; texts: (string | null)[]; checksum: string }>(
      `SELECT ${partitionKey(partitionBy)} AS key, ${partitionTexts(partitionBy)} AS texts,
         ${this.#checksum()} AS checksum
       FROM (${live}) GROUP BY 1`,
    );
    return new Map(groups.map((group) => [partitionFolder(partitionBy, group.texts), group]));
  }

  /** By folder, the checksum of each file's rows but for the expired. A file that lacks its stamps has no entry. */
  async #heldChecksums(files: LakeFile[]): Promise<Map<string, string | undefined>> {
    if (!this.#catalog.stamped) {
      const all = await this.#checksums(
        `FROM ${readParquet(files.map((file) => this.#shape.folder.resolve(pathOf(file))))}`,
      );
      return new Map([...all].map(([folder, { checksum }]) => [folder, checksum]));
    }
    const held = new Map<string, string | undefined>();
    for (const file of files.filter(({ stamps }) => stamps)) {
      const own = await this.#checksums(`FROM (${this.#stored(file)}) WHERE NOT (${this.#expired()})`);
      held.set(file.folder, own.get(file.folder)?.checksum);
    }
    return held;
  }

  /** Checksums are never stored, as DuckDB's hash may change with its version. */
  #checksum(): string {
    const values = [...this.#shape.columns.map(hashable), ...(this.#catalog.stamped ? ['_at'] : [])];
    return `sum(hash(hash(${values.join(', ')})))::VARCHAR || '/' || count(*)`;
  }

  #live(range: Range): string {
    const columns = this.#shape.columns.map(({ name, type }) => `${identifier(name)}::${type} AS ${identifier(name)}`);
    const stamps = this.#catalog.stamped ? ['_at::BIGINT AS _at'] : [];
    return `SELECT ${[...columns, ...stamps].join(', ')} FROM (${this.#snapshot.rows(range)})`;
  }

  #stored(file: LakeFile): string {
    const data = readParquet([this.#shape.folder.resolve(pathOf(file))]);
    if (!file.stamps) return `FROM ${data}`;
    return `FROM ${data} POSITIONAL JOIN ${readParquet([join(this.#shape.stateDirectory, file.stamps)])}`;
  }

  #expired(): string {
    return within(through(this.#catalog.floor));
  }
}
