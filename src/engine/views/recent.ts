import type { Graph } from './graph.ts';
import type { Snapshot } from './snapshot.ts';
import type { View } from './view.ts';

const maxAgeMs = 120_000;

/** Remembers the moment to which each view was last brought. */
export class Recent {
  readonly #graph: Graph;
  readonly #refreshes = new WeakMap<View, { snapshot: Snapshot; at: number }>();

  constructor(graph: Graph) {
    this.#graph = graph;
  }

  note(views: View[], snapshot: Snapshot): void {
    for (const view of views) this.#refreshes.set(view, { snapshot, at: performance.now() });
  }

  /** The oldest of their moments, if all are views that can be read between refreshes, and rows have come since. */
  snapshotOf(ids: string[], through: ReadonlyMap<string, number>): Snapshot | undefined {
    const refreshes = ids.flatMap((id) => {
      const view = this.#graph.views.get(id);
      const last = view && this.#refreshes.get(view);
      // A copied result changes as each source does, so it may be half-way between two moments.
      if (!last || view.plan.stages.at(-1)?.kind === 'copy' || performance.now() - last.at > maxAgeMs) return [];
      const behind = view.plan.inputs.some((input) => last.snapshot.through(input) !== through.get(input));
      return { ...last, behind };
    });
    if (refreshes.length < ids.length || !refreshes.some(({ behind }) => behind)) return undefined;
    return refreshes.sort((a, b) => a.at - b.at)[0]?.snapshot;
  }
}
