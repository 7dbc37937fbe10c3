import type { Range } from '../../delivery/feed.ts';
import { added, type CopyStage, listOf, unionOf } from '../../plan/stages.ts';
import { type Change, type Node, type NodeHost, through, withDiff } from './node.ts';
import { resultTable } from './result.ts';
import { fewKeys, netChange, type Table } from './table.ts';

/** Stores the rows of a view that needs no other state, or of a join. */
export class CopyNode implements Node {
  readonly result: Table;
  readonly #stage: CopyStage;
  readonly #host: NodeHost;

  constructor(stage: CopyStage, host: NodeHost) {
    this.#stage = stage;
    this.#host = host;
    this.result = resultTable(host, stage.output);
  }

  async create(empty: (source: string) => string): Promise<void> {
    const { input, output } = this.#stage;
    await this.result.create(
      `SELECT ${listOf(output.fields)} FROM (${unionOf(input, (source) => added(empty(source)))})`,
    );
  }

  async absorb(source: string, { rows: changed, onlyAdds, expiry }: Change): Promise<void> {
    const { fields, key, at } = this.#stage.output;
    const { connection } = this.#host;
    const arriving = through(this.#stage.input, source, changed);
    if (!arriving) return;
    const frozen = this.#host.frozenThrough();
    const rows = at && Number.isFinite(frozen) ? `FROM (${arriving}) WHERE ${at} > ${frozen}` : arriving;
    let count: number;
    if (onlyAdds) {
      count = await this.result.insert(`SELECT ${listOf(fields)} FROM (${rows})`);
      if (count > 0)
        await this.#emit({
          rows: withDiff(this.result.rows(`__run = ${this.result.facts.run}`), 1),
          onlyAdds,
          size: count,
        });
    } else {
      const delta = this.#host.temporary('delta');
      count = await connection.fill(delta, netChange(fields, rows));
      if (count === 0) return;
      const removed = await this.result.deleteKeys(key, `FROM ${delta} WHERE _diff < 0`);
      if (removed < count) await this.result.insert(`SELECT ${listOf(fields)} FROM ${delta} WHERE _diff > 0`);
      await this.#emit({ rows: `FROM ${delta}`, onlyAdds: removed === 0, expiry, size: count });
      await connection.release(delta, count);
    }
    this.#host.work.copied += count;
    await this.result.tidy(count < fewKeys);
  }

  async refresh(): Promise<void> {}

  async #emit(change: Change): Promise<void> {
    const { at } = this.#stage.output;
    const bounds = `SELECT min(${at})::DOUBLE AS "from", max(${at})::DOUBLE AS "to" FROM (${change.rows})`;
    await this.#host.emit(change, at ? await this.#host.connection.row<Range>(bounds) : undefined);
  }
}
