import type { Core } from '../core.ts';
import { Allowance } from './allowance.ts';

/** A view absorbs at most this many rows before subscribers get their turn. */
const sliceRows = 50_000;
/** A refresh cannot be split. One that takes longer than this is made so rare that few events meet it. */
const longTurnMs = 50;

/** Keeps views that no one reads fresh, one at a time, so that a first read is quick and a fault shows. */
export class IdleRefresh {
  readonly #core: Core;
  readonly #allowance = new Allowance(0.02, 60_000);
  readonly #slow = new Map<string, Allowance>();
  /** The views whose turn is still to come in this round. */
  #round: string[] = [];
  #nextRound = 0;

  constructor(core: Core) {
    this.#core = core;
  }

  async tick(): Promise<void> {
    const { views, ingest } = this.#core;
    if (this.#round.length === 0 && performance.now() >= this.#nextRound) {
      this.#round = [...views.graph.views.keys()];
      this.#nextRound = performance.now() + 1000;
    }
    while (this.#round.length > 0 && this.#allowance.open && !ingest.backlog && !views.behind) {
      const id = this.#round.shift() as string;
      // To wait for a subscriber's turn costs nothing, and that turn may leave nothing to do.
      await views.exclusive(async () => {}, [id]);
      await this.#allowance.spend(() => this.#refresh(id));
    }
  }

  async #refresh(id: string): Promise<void> {
    const { views, journal } = this.#core;
    for (const { plan } of views.graph.upstream([id])) {
      for (const source of plan.sources) {
        const through = journal.inputs.get(source)?.entry.through ?? 0;
        while (await this.#absorbSlice(plan.id, source, through));
      }
    }
    if (this.#slow.get(id)?.open === false) return;
    const start = performance.now();
    await views.current([id], async () => {});
    const cost = performance.now() - start;
    if (cost <= longTurnMs) return;
    const rare = new Allowance(0.002, 600_000);
    rare.charge(cost);
    this.#slow.set(id, rare);
  }

  /** Tells whether a whole slice was waiting. */
  async #absorbSlice(id: string, input: string, through: number): Promise<boolean> {
    const { views } = this.#core;
    const absorb = async (): Promise<boolean> => {
      const view = views.graph.views.get(id);
      const to = (view?.memory.cursors[input] ?? 0) + sliceRows;
      if (!view || to > through || views.stopping || views.graph.errorOf(id)) return false;
      await views.graph.absorb(view, input, to);
      return true;
    };
    return through >= sliceRows && views.exclusive(absorb, [id]);
  }
}
