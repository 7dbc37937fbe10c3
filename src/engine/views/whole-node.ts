import type { WholeStage } from '../../plan/stages.ts';
import type { Node, NodeHost } from './node.ts';
import { replaceScope, resultTable } from './result.ts';
import type { Table } from './table.ts';

/** Runs its SELECT again after any change. */
export class WholeNode implements Node {
  readonly result: Table;
  readonly #stage: WholeStage;
  readonly #host: NodeHost;
  readonly #memory: { dirty: boolean };

  constructor(stage: WholeStage, host: NodeHost) {
    this.#stage = stage;
    this.#host = host;
    this.result = resultTable(host, stage.output);
    this.#memory = host.memory({ dirty: true });
  }

  create(empty: (source: string) => string): Promise<void> {
    return this.result.create(this.#stage.body(empty));
  }

  async absorb(source: string): Promise<void> {
    if (this.#stage.relations.includes(source)) this.#memory.dirty = true;
  }

  async refresh(): Promise<void> {
    if (!this.#memory.dirty) return;
    const fresh = this.#stage.body((relation) => this.#host.rowsOf(relation));
    await replaceScope(this.#host, this.result, this.#stage.output, {
      where: 'true',
      fresh,
      empty: this.result.facts.rows === 0,
    });
    this.#memory.dirty = false;
    if (this.#stage.relations.length > 0) this.#host.work.whole += 1;
  }
}
