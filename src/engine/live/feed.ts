import type { Feed, FeedSnapshot, Range } from '../../delivery/feed.ts';
import { digestOf } from '../../digest.ts';
import { type RelationPlan, rowId } from '../../plan/catalog.ts';
import { visibleRows } from '../../plan/compile.ts';
import type { Connection } from '../../sql/database.ts';
import type { Core } from '../core.ts';
import { type Reading, readingOf } from '../reading.ts';
import type { Change } from '../views/node.ts';
import type { Snapshot } from '../views/snapshot.ts';
import { ChangeBuffer, uniqueName } from './change-buffer.ts';
import { axisOf, feedShapeOf } from './feed-shape.ts';
import { stampOf } from './stamp.ts';

const everything: Range = { from: -Infinity, to: Infinity };

const spanning = (a: Range | undefined, b: Range): Range => ({
  from: Math.min(a?.from ?? Infinity, b.from),
  to: Math.max(a?.to ?? -Infinity, b.to),
});

/** Changes when a relation's rows of the past may have. */
export function fingerprintOf({ blueprint, journal }: Core, id: string): string {
  const relation = blueprint.catalog.get(id);
  const inputs = relation?.inputs
    .map((input) => journal.input(input))
    .map(({ plan, entry }) => [plan.spec.schema.columns, entry.erasures]);
  return digestOf([journal.store.manifest.id, relation?.meaning, inputs, feedShapeOf(blueprint, id)]);
}

/** One sink's view of a relation or a query. An edit that changes the relation needs a new one. */
export class RelationFeed implements Feed {
  readonly columns: Feed['columns'];
  readonly key: string[];
  readonly axis: Feed['axis'];
  readonly expires: boolean;
  /** Set at the end of a run that reads its sources once: no window stays open. */
  finishing = false;
  /** Real milliseconds that the last snapshot took to make. */
  cost = 0;
  readonly #core: Core;
  readonly #id: string;
  readonly #connection: Connection;
  readonly #buffer: ChangeBuffer | undefined;
  readonly #ids = `scratch.${uniqueName('ids')}`;
  readonly #unwatch: () => void;
  #reading: Pick<Reading, 'ids' | 'timing'>;
  #stamp = '';
  #timelessStamp = '';
  #touched: Range | undefined = everything;
  #idsKnown = false;
  #through = -Infinity;

  constructor(core: Core, id: string, connection: Connection, wantsIds: boolean) {
    const { columns, key, axis } = feedShapeOf(core.blueprint, id);
    [this.columns, this.key, this.axis] = [columns, key, axis];
    [this.#core, this.#id, this.#connection] = [core, id, connection];
    const plan = this.#plan;
    this.expires = !!plan?.shape.expiry || (plan?.kind === 'view' && plan.retentionMs !== undefined);
    this.#reading = { ids: [id], timing: { clockMs: [], watermarks: [], closings: [] } };
    const tracksIds = wantsIds && plan?.kind === 'view' && axis !== 'arrival';
    this.#buffer = tracksIds ? new ChangeBuffer(() => core.views.graph.connectionOf(id)) : undefined;
    this.#unwatch = core.views.graph.watch(id, {
      wantsRows: () => !!this.#buffer?.whole || (this.#placedByArrival && this.#touched !== everything),
      changed: (change, windows) => this.#changed(change, windows),
      reset: () => {
        this.#touched = everything;
        if (this.#buffer) this.#buffer.whole = false;
      },
    });
  }

  get fingerprint(): string {
    return fingerprintOf(this.#core, this.#id);
  }

  /** Whether a snapshot taken now could differ from the last. */
  get stale(): boolean {
    return stampOf(this.#core, this.#reading) !== this.#stamp;
  }

  /** Whether it could differ even had the clock stood still. */
  get changed(): boolean {
    return this.#timeless() !== this.#timelessStamp;
  }

  async take<T>(read: (snapshot: FeedSnapshot) => Promise<T>): Promise<T> {
    const [core, plan, start] = [this.#core, this.#plan, performance.now()];
    const reading = await readingOf(core, this.#id, {});
    this.#reading = plan?.shape.window ? { ...reading, timing: { ...reading.timing, closings: [plan] } } : reading;
    [this.#stamp, this.#timelessStamp] = [stampOf(core, this.#reading), this.#timeless()];
    let touched: Range | undefined;
    let through = this.#through;
    let hasIds = false;
    const prepare = async (snapshot: Snapshot): Promise<void> => {
      touched = plan ? this.#touched : everything;
      if (plan && this.axis === 'arrival') {
        through = snapshot.through(plan.inputs[0] as string);
        if (through > this.#through) touched = spanning(touched, { from: this.#through, to: Infinity });
      }
      this.#touched = undefined;
      hasIds = !!plan && (await this.#collectIds(plan));
    };
    try {
      const result = await core.views.read(
        reading.ids,
        (snapshot, connection) => {
          this.cost = performance.now() - start;
          const common = {
            connection,
            touched,
            changedIds: hasIds ? `SELECT DISTINCT _id FROM ${this.#ids}` : undefined,
          };
          if (plan) return read({ ...common, ...this.#relationAt(snapshot, plan) });
          const rows = `SELECT *, 0::BIGINT AS _at FROM (${reading.rows(snapshot, true)})`;
          const idOf = this.key.length === 0 ? `SELECT * REPLACE ('' AS _id) FROM (${rows})` : rows;
          return read({ ...common, rows: () => idOf, closedThrough: Infinity, expiredThrough: -Infinity });
        },
        { connection: this.#connection, prepare },
      );
      this.#through = through;
      if (hasIds && touched) await this.#connection.run(`DELETE FROM ${this.#ids}`);
      this.#idsKnown = true;
      return result;
    } catch (error) {
      if (touched) this.#touched = spanning(this.#touched, touched);
      throw error;
    }
  }

  async close(): Promise<void> {
    this.#unwatch();
    await this.#core.views.exclusive(async () => {
      await this.#buffer?.drop();
      await this.#connection.run(`DROP TABLE IF EXISTS ${this.#ids}`);
    });
    this.#connection.close();
  }

  #timeless(): string {
    const { ids, timing } = this.#reading;
    return stampOf(this.#core, { ids, timing: { ...timing, clockMs: [] } });
  }

  get #plan(): RelationPlan | undefined {
    return this.#core.blueprint.catalog.get(this.#id);
  }

  get #placedByArrival(): boolean {
    return this.axis === 'event';
  }

  async #changed(change: Change | undefined, windows: Range | undefined): Promise<void> {
    const plan = this.#plan;
    if (!plan || this.axis === 'arrival' || (change?.expiry && this.axis !== 'none')) return;
    await this.#buffer?.add(change);
    if (this.#touched === everything) return;
    const { at } = axisOf(plan.shape);
    const placed =
      this.#placedByArrival && change
        ? await this.#core.views.graph
            .connectionOf(plan.id)
            .row<Range>(`SELECT min(${at})::DOUBLE AS "from", max(${at})::DOUBLE AS "to" FROM (${change.rows})`)
        : plan.shape.window && windows;
    this.#touched = placed ? spanning(this.#touched, placed) : everything;
  }

  /** Moves the changed ids to where the sink's connection sees them, and tells whether they are all there. */
  async #collectIds({ shape }: RelationPlan): Promise<boolean> {
    if (!this.#buffer) return false;
    const connection = this.#core.views.graph.connectionOf(this.#id);
    this.#idsKnown &&= this.#buffer.whole;
    const changes = this.#buffer.take();
    if (!this.#idsKnown) await connection.run(`CREATE OR REPLACE TABLE ${this.#ids} (_id VARCHAR)`);
    else if (changes) await connection.run(`INSERT INTO ${this.#ids} SELECT ${rowId(shape)} FROM (${changes})`);
    return this.#idsKnown;
  }

  #relationAt(snapshot: Snapshot, plan: RelationPlan): Pick<FeedSnapshot, 'rows' | 'closedThrough' | 'expiredThrough'> {
    const { id, shape } = plan;
    const { at } = axisOf(shape);
    const dropped =
      shape.expiry && !shape.window && this.axis !== 'none' ? snapshot.droppedThrough(shape.expiry.stream) : -Infinity;
    return {
      rows({ from, to } = everything) {
        const bounds = [
          Number.isFinite(from) && `${at} >= ${from}`,
          Number.isFinite(to) && `${at} <= ${to}`,
          !(from < Infinity && to > -Infinity) && 'false',
        ];
        const stored = snapshot.stored(id, bounds.filter(Boolean).join(' AND ') || 'true', Math.max(from, 0));
        return visibleRows(shape, stored, [`${rowId(shape)} AS _id`, `${at} AS _at`]);
      },
      closedThrough: shape.window && !this.finishing ? snapshot.watermark(id) : Infinity,
      expiredThrough: Math.max(dropped, snapshot.view(id)?.memory.expiredThrough ?? -Infinity),
    };
  }
}
