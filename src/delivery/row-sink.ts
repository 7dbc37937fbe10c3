import { isDeepStrictEqual } from 'node:util';
import type { RowConnector, RowTarget, Sink, SinkHost } from '../connectors/sink.ts';
import type { Connection } from '../sql/database.ts';
import { causeOf } from './cause.ts';
import { columnsNamed } from './columns.ts';
import { deliver } from './courier.ts';
import { clearDiff, diff, type RowShape, type Scope } from './diff.ts';
import type { Feed, FeedSnapshot } from './feed.ts';
import { Ledger, type LedgerState } from './ledger.ts';
import { Outbox, type OutboxState } from './outbox.ts';
import { ProgressFile } from './progress.ts';
import { after, everything, hull, overlap, through } from './range.ts';

interface Progress extends LedgerState {
  /** What the ledger was last compared with. While it holds, only what the feed calls touched can differ. */
  basis: string | undefined;
  axis: Feed['axis'];
  /** The greatest `_at` that has been compared. */
  through: number;
  /** The same, but for the open windows that `run --once` sends. */
  closed: number;
  /** Whether the target has rows that left by retention. */
  keepsExpired: boolean;
  outboxes: OutboxState[];
}

const warnEveryMs = 60_000;

/**
 * The runtime of every sink that sends rows. A sync compares a snapshot with the ledger, commits the new ledger
 * together with an outbox of the differences, and then sends that outbox.
 */
export class RowSink implements Sink {
  readonly paceMs = 0;
  deliveredThrough = -Infinity;
  readonly #host: SinkHost;
  readonly #target: RowTarget;
  readonly #shape: RowShape;
  readonly #holdsBack: boolean;
  readonly #startsNow: boolean;
  readonly #file: ProgressFile<Progress>;
  #progress: Progress | undefined;
  /** That of the last snapshot. */
  #closedThrough = -Infinity;
  #warnedAt = -Infinity;
  /** The feed's connection, from the first snapshot on. */
  #connection: Connection | undefined;

  private constructor(connector: RowConnector<unknown>, host: SinkHost) {
    const { feed, spec } = host;
    const all = [...feed.columns, { name: '_id', type: 'VARCHAR' }];
    const key = columnsNamed(all, spec.key ?? feed.key);
    const unique = columnsNamed(key, feed.key).length === feed.key.length;
    this.#host = host;
    this.#target = connector.connect(spec.options, host.name);
    this.#shape = { columns: [...new Set([...feed.columns, ...key])], key, unique };
    this.#holdsBack = (spec.emit ?? connector.emit) === 'closed' && feed.axis === 'window';
    this.#startsNow = connector.start === 'now';
    this.#file = new ProgressFile(host.stateDirectory, `${spec.connector} ${this.#target.identity}`);
  }

  static async open(connector: RowConnector<unknown>, host: SinkHost): Promise<RowSink> {
    const sink = new RowSink(connector, host);
    sink.#progress = await sink.#file.load();
    if (sink.#startsNow && !sink.#progress) {
      await sink.#collect().catch((error) => {
        host.log.warn(host.redact(`Sink "${host.name}" starts once it can read its rows: ${causeOf(error)}`));
      });
    }
    return sink;
  }

  async sync(signal: AbortSignal): Promise<void> {
    // While the target is down no snapshot is taken, so later changes merge instead of piling up.
    await this.#send(signal);
    const collectedThrough = await this.#collect();
    await this.#send(signal);
    this.deliveredThrough = collectedThrough;
  }

  async forget(): Promise<string[]> {
    await this.#collect(true);
    const { keepsExpired, outboxes } = this.#progress as Progress;
    const sink = `sink "${this.#host.name}"`;
    return [
      ...(keepsExpired ? [`rows that ${sink} kept after they left by retention`] : []),
      ...(this.#target.removes ? [] : [`messages that ${sink} has sent`]),
      ...(this.#target.removes && outboxes.length
        ? [`keys that ${sink} holds until its target takes their removal`]
        : []),
    ];
  }

  close(): Promise<void> {
    return this.#target.close();
  }

  /** Turns one snapshot into an outbox, and gives the `_at` that this covers. */
  #collect(erasing = false): Promise<number> {
    const { feed, stateDirectory } = this.#host;
    return feed.take(async (snapshot) => {
      const { connection } = snapshot;
      const skipsPast = this.#startsNow && !this.#progress;
      const progress = structuredClone(this.#progress) ?? (await this.#begin(snapshot));
      const ledger = new Ledger(connection, stateDirectory, progress);
      if (erasing || progress.outboxes.some(({ columns }) => !isDeepStrictEqual(columns, this.#shape.columns))) {
        await this.#recall(progress, ledger, connection);
      }
      if (progress.axis !== feed.axis) {
        await ledger.merge();
        Object.assign(progress, { axis: feed.axis, floor: -Infinity, through: -Infinity, closed: -Infinity });
      }
      const expiredThrough = Math.min(snapshot.expiredThrough, progress.through);
      if (feed.axis !== 'none' && expiredThrough > progress.floor) {
        Object.assign(progress, { floor: expiredThrough, keepsExpired: true });
      }

      const basis = JSON.stringify([feed.fingerprint, feed.axis, this.#shape, this.#holdsBack]);
      const scope = this.#scope(progress, snapshot, progress.basis === basis);
      if (scope.range || scope.kind === 'all') {
        await this.#compare(progress, ledger, snapshot, scope, skipsPast);
      }
      if (erasing) await ledger.merge();
      if (snapshot.closedThrough < Infinity) progress.closed = Math.max(progress.closed, snapshot.closedThrough);
      progress.through = Math.max(progress.through, progress.closed);
      progress.basis = basis;

      // While only closed windows are sent, a watermark that moves over nothing is no reason to write to disk.
      const { closed, through } = progress;
      const idle = this.#holdsBack ? { ...this.#progress, closed, through } : this.#progress;
      if (!isDeepStrictEqual(progress, idle)) await this.#save(progress);
      this.#progress = progress;
      this.#connection = connection;
      this.#closedThrough = Math.max(snapshot.closedThrough, progress.closed);
      return feed.axis === 'none' ? 0 : Math.min(through, snapshot.closedThrough);
    });
  }

  async #begin({ connection, rows }: FeedSnapshot): Promise<Progress> {
    const { axis } = this.#host.feed;
    // Rows that only arrive are never revised, so a past that is not sent needs no ledger.
    const { floor } =
      this.#startsNow && axis === 'arrival'
        ? await connection.row<{ floor: number }>(`SELECT coalesce(max(_at)::DOUBLE, '-inf') AS floor FROM (${rows()})`)
        : { floor: -Infinity };
    return {
      basis: undefined,
      axis,
      runs: [],
      floor,
      through: floor,
      closed: -Infinity,
      keepsExpired: false,
      outboxes: [],
    };
  }

  #scope(progress: Progress, snapshot: FeedSnapshot, pastHolds: boolean): Scope {
    const limit = Math.max(snapshot.closedThrough, pastHolds ? progress.closed : progress.through);
    const visible = overlap(after(progress.floor), this.#holdsBack ? through(limit) : everything);
    if (!pastHolds) return { kind: 'all', range: visible, ids: undefined };
    // A snapshot's changes are counted from the one before it, which this object may not have seen.
    const { touched, changedIds } = this.#connection ? snapshot : { touched: everything, changedIds: undefined };
    if (progress.axis === 'arrival') {
      return { kind: 'added', range: overlap(touched, visible, after(progress.through)), ids: undefined };
    }
    const closing = this.#holdsBack ? overlap(visible, after(this.#closedThrough)) : undefined;
    const range = hull(overlap(touched, visible), closing);
    if (!this.#shape.unique) return { kind: 'revised', range: range && visible, ids: undefined };
    return { kind: 'revised', range, ids: closing ? undefined : changedIds };
  }

  async #compare(
    progress: Progress,
    ledger: Ledger,
    snapshot: FeedSnapshot,
    scope: Scope,
    silent: boolean,
  ): Promise<void> {
    const { removes } = this.#target;
    const found = await diff(snapshot, ledger, this.#shape, scope);
    if (!silent && (found.upserts > 0 || (removes && found.removals > 0))) {
      const changes = removes ? found.changes : `FROM (${found.changes}) WHERE texts IS NOT NULL`;
      progress.outboxes.push(
        await Outbox.write(snapshot.connection, this.#file.directory, changes, this.#shape.columns),
      );
    }
    await clearDiff(snapshot);
    if (progress.axis === 'arrival' || snapshot.closedThrough === Infinity) {
      progress.through = Math.max(progress.through, found.last);
    }
  }

  /** Drops the outboxes. The target may or may not have their rows, so the next comparison sends those keys anyway. */
  async #recall(progress: Progress, ledger: Ledger, connection: Connection): Promise<void> {
    for (const state of progress.outboxes.splice(0)) {
      const unconfirmed = new Outbox(connection, this.#file.directory, state).unconfirmed();
      const known = ledger.entries(`slot IN (SELECT slot FROM (${unconfirmed}))`);
      await ledger.replace(known, `SELECT *, NULL::UUID AS sum FROM (${unconfirmed})`);
      progress.basis = undefined;
    }
  }

  async #send(signal: AbortSignal): Promise<void> {
    const progress = this.#progress;
    while (this.#connection && progress?.outboxes[0]) {
      const state = progress.outboxes[0];
      const confirm = (): Promise<void> => {
        if (state.sent === state.rows) progress.outboxes.shift();
        return this.#save(progress);
      };
      const outbox = new Outbox(this.#connection, this.#file.directory, state);
      await deliver(outbox, {
        target: this.#target,
        signal,
        confirm,
        delivered: this.#host.delivered,
        refuse: (...row) => this.#refuse(...row),
      });
    }
  }

  async #refuse(cause: string, raw: string): Promise<void> {
    const { name, log, redact, clock } = this.#host;
    const reason = redact(cause);
    await this.#host.refused([{ reason, raw }]);
    if (clock.now() < this.#warnedAt + warnEveryMs) return;
    this.#warnedAt = clock.now();
    log.warn(`Sink "${name}" put a row in freshet.sink_rejects: ${reason}`);
  }

  #save(progress: Progress): Promise<void> {
    return this.#file.save(
      progress,
      [...progress.runs, ...progress.outboxes].map(({ name }) => name),
    );
  }
}
