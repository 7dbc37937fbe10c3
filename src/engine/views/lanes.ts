import type { ViewPlan } from '../../plan/catalog.ts';
import { Leases } from '../../storage/leases.ts';

/** Each running statement holds one of Node's worker threads, and steps, syncs and readers need some too. */
export const laneCount = 8;

/** Views that pass changes to each other share a lane. Other views get another, and keep it across edits. */
export function assignLanes(plans: ViewPlan[], before: ReadonlyMap<string, number>): Map<string, number> {
  let families: string[][] = [];
  for (const { id, sources } of plans) {
    const related = families.filter((family) => sources.some((source) => family.includes(source)));
    families = [...families.filter((family) => !related.includes(family)), [...related.flat(), id]];
  }
  const lanes = new Map<string, number>();
  const loads: number[] = Array(laneCount).fill(0);
  const settled = (family: string[]): number | undefined => before.get(family.find((id) => before.has(id)) ?? '');
  for (const family of families.sort((a, b) => Number(settled(a) === undefined) - Number(settled(b) === undefined))) {
    const lane = settled(family) ?? loads.indexOf(Math.min(...loads));
    loads[lane] = (loads[lane] as number) + 1;
    for (const id of family) lanes.set(id, lane);
  }
  return lanes;
}

/** Runs tasks that share a lane one at a time, in the order in which they come, and others side by side. */
export class Lanes {
  readonly #partial = new Leases();
  readonly #whole = new Leases();
  readonly #last = new Map<number, Promise<unknown>>();
  #lastWhole: Promise<unknown> = Promise.resolve();

  /** No task has all lanes, or waits for them. */
  get shared(): boolean {
    return this.#whole.idle;
  }

  all<T>(task: () => Promise<T>): Promise<T> {
    const result = this.#whole.during(() => Promise.all([this.#lastWhole, this.#partial.ended()]).then(task));
    this.#lastWhole = result.catch(() => {});
    return result;
  }

  /** `pick` is called late, since a task that has all lanes may deal them out anew. */
  some<T>(pick: () => number[], task: () => Promise<T>): Promise<T> {
    const earlier = this.#lastWhole;
    return this.#partial.during(async () => {
      await earlier;
      const lanes = pick();
      const result = Promise.all(lanes.map((lane) => this.#last.get(lane))).then(task);
      const ended = result.then(
        () => {},
        () => {},
      );
      for (const lane of lanes) this.#last.set(lane, ended);
      return result;
    });
  }
}
