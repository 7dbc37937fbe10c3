import { resolve } from 'node:path';
import { columnsNamed } from '../../delivery/columns.ts';
import type { FeedSnapshot, Range } from '../../delivery/feed.ts';
import { ProgressFile } from '../../delivery/progress.ts';
import { after, everything, hull, overlap, through } from '../../delivery/range.ts';
import type { Sink, SinkHost } from '../sink.ts';
import { type Catalog, emptyCatalog, filesOf, pathOf, raiseFloor, type Segment, stampsOf } from './catalog.ts';
import { LakeFolder } from './folder.ts';
import { storedColumns } from './layout.ts';
import { type LakeShape, Revision } from './revision.ts';
import { countBuckets, cutArrivals, cutRevised } from './segments.ts';

export interface LakeOptions {
  path: string;
  partition_by: string[];
  file_rows: number;
  every: number;
}

/** Waiting this many times as long as a sync took leaves most of the processor to the engine. */
const paceFactor = 5;

/** A sync stages its files, commits their moves with the catalog, then does the moves; a restart finishes them. */
export class LakeSink implements Sink {
  paceMs: number;
  deliveredThrough = -Infinity;
  readonly #host: SinkHost;
  readonly #everyMs: number;
  readonly #shape: LakeShape;
  readonly #layout: string;
  readonly #progress: ProgressFile<Catalog>;
  /** Undefined at first and after a failure, when only the disk can say what is so. */
  #catalog: Catalog | undefined;

  constructor(options: LakeOptions, host: SinkHost) {
    const { feed, stateDirectory } = host;
    const columns = storedColumns(feed.columns);
    const partitionBy = columnsNamed(columns, options.partition_by);
    const moves =
      columnsNamed(columns, feed.key).length === feed.key.length &&
      feed.key.length > 0 &&
      columnsNamed(partitionBy, feed.key).length < partitionBy.length;
    const folder = new LakeFolder(resolve(host.projectDirectory, options.path), host.name);
    this.#host = host;
    this.#everyMs = options.every;
    this.paceMs = options.every;
    const fileRows = options.file_rows;
    const movingKey = moves ? feed.key : undefined;
    this.#shape = { folder, stateDirectory, columns, partitionBy, movingKey, fileRows, hasAxis: feed.axis !== 'none' };
    this.#layout = JSON.stringify([feed.axis, columns, partitionBy.map(({ name }) => name)]);
    this.#progress = new ProgressFile(stateDirectory, `lake ${options.path}`);
  }

  async sync(signal: AbortSignal): Promise<void> {
    const { feed, clock } = this.#host;
    const recovering = !this.#catalog;
    const catalog = this.#catalog ?? (await this.#recover());
    this.#catalog = undefined;
    this.deliveredThrough = await feed.take(async (snapshot) => {
      const started = clock.now();
      const revision = new Revision(this.#shape, catalog, snapshot);
      await this.#stage(catalog, revision, snapshot, recovering ? everything : snapshot.touched, signal);
      await this.#shape.folder.flush(revision.moves);
      catalog.pending = revision.moves;
      await this.#progress.save(catalog, stampsOf(catalog));
      await this.#finish(catalog);
      this.#host.delivered(revision.rows);
      this.paceMs = Math.max(this.#everyMs, paceFactor * (clock.now() - started));
      return feed.axis === 'none' ? 0 : Math.min(catalog.through, snapshot.closedThrough);
    });
    this.#catalog = catalog;
  }

  async forget(): Promise<string[]> {
    const catalog = this.#catalog ?? (await this.#recover());
    await this.#progress.sweep(stampsOf(catalog));
    const holdsExpired = catalog.floor > -Infinity || catalog.retired.length > 0;
    return holdsExpired ? [`rows that sink "${this.#host.name}" kept after they left by retention`] : [];
  }

  async close(): Promise<void> {}

  async #stage(
    catalog: Catalog,
    revision: Revision,
    snapshot: FeedSnapshot,
    touched: Range | undefined,
    signal: AbortSignal,
  ): Promise<void> {
    const { feed, spec } = this.#host;
    if (catalog.stamped && feed.axis !== 'none') {
      raiseFloor(catalog, Math.min(snapshot.expiredThrough, catalog.through));
    }
    if (catalog.layout !== this.#layout) await this.#changeLayout(catalog, revision);
    const pastHolds = catalog.fingerprint === feed.fingerprint && (catalog.stamped || !feed.expires);
    catalog.stamped ||= feed.expires;
    catalog.fingerprint = feed.fingerprint;

    const holdsBack = spec.emit === 'closed' && feed.axis === 'window';
    const visible = overlap(
      after(catalog.floor),
      holdsBack ? through(Math.max(catalog.through, snapshot.closedThrough)) : everything,
    );
    const unseen = overlap(after(catalog.through), visible);
    const appends = pastHolds && feed.axis === 'arrival';
    const due = overlap(pastHolds ? hull(touched, holdsBack ? unseen : undefined) : everything, visible);
    const changed = appends ? overlap(due, unseen) : due;
    const before = catalog.through;
    const stale = changed ? await this.#cut(catalog, snapshot, changed, visible) : [];
    for (const segment of appends && catalog.through === before ? [] : stale) {
      signal.throwIfAborted();
      const range = overlap(segment, appends ? changed : visible);
      if (range) await (appends ? revision.append(segment, range) : revision.revise(segment, range));
    }
    if (feed.axis === 'window' && snapshot.closedThrough < Infinity) {
      catalog.through = Math.max(catalog.through, snapshot.closedThrough);
    }
  }

  /** Splits the segments that have outgrown their files, and gives those that `changed` concerns. */
  async #cut(catalog: Catalog, snapshot: FeedSnapshot, changed: Range, visible: Range | undefined): Promise<Segment[]> {
    const { axis } = this.#host.feed;
    const { hasAxis, fileRows } = this.#shape;
    const stale = catalog.segments.filter((segment) => overlap(segment, changed));
    const span = { from: (stale[0] as Segment).from, to: (stale.at(-1) as Segment).to };
    const counted = axis === 'arrival' ? overlap(after(catalog.through), changed) : overlap(span, visible);
    if (!hasAxis || !counted) return stale;

    const buckets = await countBuckets(snapshot, counted, fileRows);
    const partitioned = this.#shape.partitionBy.length > 0;
    catalog.segments = catalog.segments.flatMap((segment) => {
      if (!overlap(segment, span)) return segment;
      if (axis !== 'arrival') return cutRevised(segment, buckets, fileRows, partitioned);
      return segment.to < Infinity ? segment : cutArrivals(segment, catalog.through, buckets, fileRows, partitioned);
    });
    if (axis === 'arrival' || snapshot.closedThrough === Infinity) {
      catalog.through = Math.max(catalog.through, buckets.at(-1)?.last ?? -Infinity);
    }
    return catalog.segments.filter((segment) => overlap(segment, span));
  }

  async #changeLayout(catalog: Catalog, revision: Revision): Promise<void> {
    await revision.retire();
    const { retired, serial, stamped } = catalog;
    const floor = JSON.parse(catalog.layout)[0] === this.#host.feed.axis ? catalog.floor : -Infinity;
    Object.assign(catalog, emptyCatalog(this.#layout), { retired, serial, stamped, floor, through: floor });
  }

  async #finish(catalog: Catalog): Promise<void> {
    await this.#shape.folder.apply(catalog.pending);
    catalog.pending = [];
    await this.#progress.save(catalog, stampsOf(catalog));
    await this.#shape.folder.clearStaging();
  }

  /** Finishes the last commit, then squares the catalog with the files, which users may have deleted or restored. */
  async #recover(): Promise<Catalog> {
    const { name, clock, log } = this.#host;
    const { folder } = this.#shape;
    const catalog = (await this.#progress.load()) ?? emptyCatalog(this.#layout);
    await folder.makeFolder('.');
    await this.#finish(catalog);
    const found = await folder.list();
    for (const segment of catalog.segments) {
      const intact = segment.files.filter((file) => found.get(pathOf(file)) === file.bytes);
      if (intact.length < segment.files.length) catalog.fingerprint = undefined;
      segment.files = intact;
    }
    for (const path of [...filesOf(catalog).map(pathOf), ...catalog.retired]) found.delete(path);
    for (const path of found.keys()) await folder.setAside(path, clock.now());
    if (found.size > 0) {
      log.warn(
        `Sink "${name}" found ${found.size} of its files that this data directory has no record of. ` +
          'So that no row shows twice, they are now hidden files that end in ".superseded".',
      );
    }
    return catalog;
  }
}
