import type { Clock } from '../../clock.ts';
import type { Batch } from '../../formats/batch.ts';
import { type Catalog, type InputPlan, noRows } from '../../plan/catalog.ts';
import type { Connection } from '../../sql/database.ts';
import { identifier } from '../../sql/quote.ts';
import { layoutOf, sameTime, storedColumns, writeHistory } from '../../storage/history.ts';
import { type Answer, type Key, Keys } from '../../storage/keys.ts';
import { type LogRecord, LogSegment } from '../../storage/log.ts';
import type { Definitions, FileLayout, HistoryFile, InputEntry, Manifest } from '../../storage/manifest.ts';
import { writers } from '../../storage/parquet.ts';
import type { Store } from '../../storage/store.ts';
import { Input } from './input.ts';
import { localScale } from './watermark.ts';

export interface LogHeader {
  input: string;
  arrived: number;
  batch?: Omit<Batch, 'bytes'>;
  source?: { position: unknown };
  key?: Key;
}

/** Past any of these, the hot rows go to files and the log starts anew. They bound the time of a recovery. */
const limits = { rows: 250_000, bytes: 64 << 20, ageMs: 60_000, turns: 1000 };

/** Up to this many rows, getting their times back from the insert is quicker than another statement. */
const fewRows = 1000;

/** The inputs, and the two ways in which a change to them becomes durable. One caller at a time changes them. */
export class Journal {
  readonly store: Store;
  readonly connection: Connection;
  readonly inputs = new Map<string, Input>();
  readonly keys: Keys;
  readonly #clock: Clock;
  #log: LogSegment<LogHeader>;
  /** How often the log passes from one input to another; a recovery takes one step for each. */
  #turns = 0;
  #lastLogged = '';
  /** After a commit fails, the manifest on disk may name either log, so neither is safe to write. */
  #undecided = false;
  #hotTables = 0;

  constructor(store: Store, connection: Connection, clock: Clock) {
    this.store = store;
    this.connection = connection;
    this.#clock = clock;
    this.keys = new Keys(store);
    this.#log = new LogSegment(store.logPath());
  }

  input(id: string): Input {
    return this.inputs.get(id) as Input;
  }

  async recover(): Promise<LogRecord<LogHeader>[]> {
    await this.keys.load();
    return this.#log.recover();
  }

  get unflushed(): boolean {
    return this.#log.bytes > 0 || this.#undecided;
  }

  get watermarksMoved(): boolean {
    const { inputs } = this.store.manifest;
    return [...this.inputs].some(([id, { watermark }]) => finite(watermark.value) !== inputs[id]?.watermark);
  }

  get flushDue(): boolean {
    const hot = [...this.inputs.values()].flatMap((input) => input.hot ?? []);
    const aged = hot.some(({ rows, since }) => rows > limits.rows || this.#clock.now() - since > limits.ageMs);
    return aged || this.#undecided || this.#log.bytes > limits.bytes || this.#turns > limits.turns;
  }

  /** Logs records while `apply` puts their rows in the hot tables. If either fails, both are taken back. */
  async log<T>(records: LogRecord<LogHeader>[], apply: () => Promise<T>): Promise<T> {
    const before = this.#log.bytes;
    const [logged, applied] = await Promise.allSettled([records.length > 0 && this.#log.append(records), apply()]);
    for (const { header } of records) {
      if (header.input !== this.#lastLogged) this.#turns += 1;
      this.#lastLogged = header.input;
    }
    if (logged.status === 'fulfilled' && applied.status === 'fulfilled') return applied.value;
    this.#undecided = true;
    for (const { hot, entry } of this.inputs.values()) {
      if (hot) await this.connection.run(`DELETE FROM ${hot.table} WHERE _seq >= ${entry.through}`);
    }
    if (records.length > 0) await this.#log.cutTo(before);
    this.#undecided = false;
    throw logged.status === 'rejected' ? logged.reason : (applied as PromiseRejectedResult).reason;
  }

  /** Readers see the rows once the input's entry has passed them. There are at most `span`. */
  async addHot(input: Input, rows: string, span: number): Promise<Pick<HistoryFile, 'rows' | 'time'>> {
    if (!input.hot) {
      const table = `scratch.hot${this.#hotTables++}`;
      await this.connection.run(`CREATE TABLE ${table} AS ${noRows(storedColumns(input.plan.spec))}`);
      input.hot = { table, from: input.entry.through, rows: 0, since: this.#clock.now() };
    }
    const insert = `INSERT INTO ${input.hot.table} BY NAME ${rows}`;
    const { watermark } = input.plan.spec;
    const added =
      watermark && span <= fewRows
        ? await this.#insertTimed(insert, watermark.column)
        : { rows: await this.connection.run(insert) };
    input.hot.rows += added.rows;
    return added;
  }

  /** Writes the hot rows to files, lets `change` add to the draft and its answers, and makes all of it durable at once. */
  async commit(change?: (draft: Manifest, answers: Answer[]) => Promise<void>, switchOver?: () => void): Promise<void> {
    const { manifest } = this.store;
    const draft: Manifest = { ...manifest, inputs: { ...manifest.inputs }, frozen: { ...manifest.frozen } };
    if (this.unflushed) draft.log += 1;
    for (const [id, input] of this.inputs) {
      const { entry, hot, watermark } = input;
      const written = hot
        ? await this.write(input, `FROM ${hot.table} WHERE _seq < ${entry.through}`, { writer: writers.quick })
        : [];
      draft.inputs[id] = { ...entry, files: [...entry.files, ...written], watermark: finite(watermark.value) };
    }
    const answers: Answer[] = [];
    await change?.(draft, answers);
    const keys = await this.keys.draft(answers, this.#clock.now());
    draft.keys = keys.paths;
    const old = this.#log;
    this.#undecided = true;
    await this.store.commit(draft, () => {
      for (const [id, input] of this.inputs) {
        const { hot } = input;
        Object.assign(input, { entry: draft.inputs[id], hot: undefined });
        input.watermark.raise(input.entry.watermark ?? -Infinity);
        if (hot) this.store.retire(() => this.connection.run(`DROP TABLE ${hot.table}`));
      }
      this.#log = new LogSegment(this.store.logPath());
      [this.#turns, this.#undecided] = [0, false];
      keys.adopt();
      switchOver?.();
    });
    await old.close();
  }

  write(
    { plan, entry }: Input,
    rows: string,
    { connection = this.connection, writer = writers.small } = {},
  ): ReturnType<typeof writeHistory> {
    return writeHistory(connection, this.store, plan.spec, entry.layouts.length - 1, rows, writer);
  }

  /** Takes on a project's inputs. If they differ from the stored ones, that is a commit. */
  async define(catalog: Catalog, definitions: Definitions): Promise<void> {
    const plans = [...catalog.values()].filter((plan) => plan.kind === 'input');
    const adopt = (): void => {
      for (const id of this.inputs.keys()) if (!catalog.has(id)) this.inputs.delete(id);
      for (const plan of plans) this.#adopt(plan, definitions.timeZone);
    };
    if (JSON.stringify(definitions) === JSON.stringify(this.store.manifest.definitions)) return adopt();
    await this.commit(async (draft) => {
      draft.definitions = definitions;
      for (const plan of plans) draft.inputs[plan.id] = withLayout(draft.inputs[plan.id], layoutOf(plan.spec));
    }, adopt);
  }

  close(): Promise<void> {
    return this.#log.close();
  }

  async #insertTimed(insert: string, column: string): Promise<Pick<HistoryFile, 'rows' | 'time'>> {
    const added = await this.connection.rows<{ micros: bigint | null }>(
      `${insert} RETURNING epoch_us(${identifier(column)}) AS micros`,
    );
    const times = added.flatMap(({ micros }) => (micros === null ? [] : Math.floor(Number(micros) / 1000)));
    return { rows: added.length, time: times.length > 0 ? [Math.min(...times), Math.max(...times) + 1] : undefined };
  }

  #adopt(plan: InputPlan, timeZone: string): void {
    const known = this.inputs.get(plan.id);
    const kept = known && sameTime(layoutOf(known.plan.spec), layoutOf(plan.spec));
    // One of Freshet's own streams has no entry in a directory that is older than it. The next commit adds one.
    const entry = this.store.manifest.inputs[plan.id] ?? withLayout(undefined, layoutOf(plan.spec));
    const input = kept ? known : new Input(plan, entry, this.store, this.#clock);
    input.plan = plan;
    input.watermark.scale = localScale(
      plan.shape.types[plan.shape.time?.field ?? ''] === 'TIMESTAMP' ? timeZone : 'UTC',
    );
    if (!kept) input.watermark.raise(input.entry.watermark ?? -Infinity);
    this.inputs.set(plan.id, input);
  }
}

export const finite = (value: number): number | undefined => (Number.isFinite(value) ? value : undefined);

function withLayout(entry: InputEntry | undefined, layout: FileLayout): InputEntry {
  if (!entry) return { layouts: [layout], files: [], through: 0, accepted: 0, rejected: 0, erasures: 0, drops: 0 };
  const last = entry.layouts.at(-1) as FileLayout;
  if (JSON.stringify(last) === JSON.stringify(layout)) return entry;
  return {
    ...entry,
    layouts: [...entry.layouts, layout],
    watermark: last.time === layout.time ? entry.watermark : undefined,
  };
}
