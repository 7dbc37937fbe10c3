import { added, type ScopeStage, uncut, unionOf } from '../../plan/stages.ts';
import { Dirt, type DirtMemory } from './dirt.ts';
import { type Change, type Node, type NodeHost, through } from './node.ts';
import { replaceScope, resultTable } from './result.ts';
import { fewKeys, manyRows, type Table } from './table.ts';
import { type Portion, sessionPortion, windowPortions } from './time-scopes.ts';

/** Past this share of the state, it is cheaper to recompute every key than to pick out the dirty ones. */
const allKeysShare = 0.25;
const minRowsToCompact = 2_000_000;

/** Absorbs changes into its state at once, and recomputes the dirty scopes at a refresh. */
export class ScopeNode implements Node {
  readonly result: Table;
  readonly #stage: ScopeStage;
  readonly #host: NodeHost;
  readonly #state: Table;
  readonly #dirt: Dirt;
  readonly #memory: DirtMemory & {
    compactedRows: number;
    lastWindow: number | null /** The windows that end by this time have expired, and their state is gone. */;
    forgone?: number;
  };

  constructor(stage: ScopeStage, host: NodeHost) {
    this.#stage = stage;
    this.#host = host;
    const time = stage.time && { [stage.time.kind === 'window' ? 'before' : 'after']: '__t' };
    this.#state = host.table('state', stage.output.hashed, time);

    this.result = resultTable(host, stage.output);
    // An aggregate of no rows has a result too, so a new node is dirty.
    this.#memory = host.memory({ cleanRun: 0, dirtyRows: 1, compactedRows: 0, lastWindow: null });
    const marks = (): Table | undefined => stage.stateKey && host.table('marks', []);
    this.#dirt = new Dirt(this.#memory, this.#state, marks, stage.output.hashed, !!stage.time);
  }

  async create(empty: (source: string) => string): Promise<void> {
    const { input, fold, body } = this.#stage;
    await this.#state.create(fold(unionOf(input, (source) => added(empty(source)))));
    await this.#dirt.create();
    await this.result.create(body(this.#state.rows(), uncut));
  }

  async absorb(source: string, change: Change): Promise<void> {
    const { input, fold, compact, stateKey, time } = this.#stage;
    const rows = through(input, source, change.rows);
    if (!rows) return;
    if (stateKey && !change.onlyAdds) {
      const gone = fold(`FROM (${rows}) WHERE _diff < 0`);
      const window = time?.kind === 'window' ? ` AND __t IN (SELECT __t FROM (${gone}))` : '';
      await this.#dirt.remove(stateKey, gone, this.#state.near(gone) + window, change.size);
    }
    const coming = change.onlyAdds ? rows : `FROM (${rows}) WHERE _diff > 0`;
    await this.#dirt.insert(fold(coming, (change.size ?? 0) > manyRows), change.size);
    // Windows need none of this: new rows mostly open new ones.
    if (compact && !time && this.#state.facts.rows > 2 * this.#memory.compactedRows + minRowsToCompact) {
      await this.#state.rewrite(compact);
      this.#memory.compactedRows = this.#state.facts.rows;
    }
  }

  async refresh(): Promise<void> {
    const [memory, state, { body, output, compact }] = [this.#memory, this.#state, this.#stage];
    const dirt = this.#dirt;
    if (dirt.rows === 0) return;
    // At first no result holds an expired window that could go out of date.
    if (dirt.first && this.result.facts.rows === 0) await this.forgo(Infinity);
    const small = dirt.rows <= fewKeys;
    const byKey = state.keyed && (small || dirt.rows < allKeysShare * state.facts.rows);
    const keys = byKey ? dirt.keys() : 'true';

    const many = (byKey ? dirt.rows : state.facts.rows) > manyRows;
    for (const { rows, keep, ends, windows } of await this.#portions(keys)) {
      const unseen = windows && windows.from > (memory.lastWindow ?? -Infinity);
      await replaceScope(this.#host, this.result, output, {
        where: `${keys} AND ${keep(output.at ?? '')}`,
        fresh: body(state.rows(`${keys} AND ${rows}`), { keep, ends, many }),
        windows,
        empty: unseen || this.result.facts.rows === 0,
      });
      if (windows) memory.lastWindow = Math.min(Math.max(memory.lastWindow ?? -Infinity, windows.to), Number.MAX_VALUE);
    }
    this.#host.work.scoped += 1;
    await state.tidy(small, compact);
    await dirt.clear(small);
  }

  /** The node has been refreshed. */
  async freeze(through: number): Promise<void> {
    const { time } = this.#stage;
    if (time?.kind === 'window') {
      await this.#state.delete(`__t <= ${through - (time.panes ? time.panes.sizeMs - time.panes.paneMs : 0)}`);
    } else if (time) {
      await this.#state.delete(`__t < ${await this.firstUnfinished(through)} AND __t <= ${through}`);
    }
  }

  async forgo(through: number): Promise<void> {
    const expired = this.#stage.time?.kind === 'window' ? Math.min(through, this.#host.forgoExpired()) : -Infinity;
    if (expired <= (this.#memory.forgone ?? -Infinity)) return;
    this.#memory.forgone = expired;
    await this.freeze(expired);
  }

  /** Where the first session starts that ends after a time. */
  async firstUnfinished(time: number): Promise<number> {
    const { start } = await this.#sessionBound('min(start_ms)', `end_ms > ${time}`);
    return start ?? Number.MAX_SAFE_INTEGER;
  }

  /** Where the last session ends that starts by a time. */
  async lastStarted(time: number): Promise<number> {
    const { start } = await this.#sessionBound('max(end_ms)', `start_ms <= ${time}`);
    return start ?? -Infinity;
  }

  #sessionBound(bound: string, where: string): Promise<{ start: number | null }> {
    const { time } = this.#stage;
    const sessions = time?.kind === 'session' ? time.sessions(this.#state.rows()) : '';
    return this.#host.connection.row(`SELECT ${bound}::DOUBLE AS start FROM (${sessions}) WHERE ${where}`);
  }

  async #portions(keys: string): Promise<Portion[]> {
    const { time } = this.#stage;
    const { connection } = this.#host;
    if (!time) return [{ rows: 'true', ...uncut }];
    const frozen = this.#host.frozenThrough();
    if (time.kind === 'window')
      return windowPortions(connection, time, this.#dirt, Math.max(frozen, this.#memory.forgone ?? -Infinity));
    return sessionPortion(connection, time, this.#dirt, frozen, (since) => this.#state.rows(`${keys} AND ${since}`));
  }
}
