// How long those who follow a relation rest between two turns, in real milliseconds.

/** Work this quick is repeated at once. */
const freeMs = 40;
/** Nothing rests past this for the sake of other subscriptions. */
const longestBeatMs = 1000;
const turnsRemembered = 5;

/** A backlog gets most of the machine. */
export function restAfter(costMs: number, backlog: boolean): number {
  return backlog ? 4 * costMs : Math.max(0, costMs - freeMs);
}

/** A sink whose query only the clock has changed gets a fiftieth of the time, and a turn every few seconds. */
export function restForClock(costMs: number): number {
  return Math.min(50 * costMs, 3000);
}

/** A costly subscription rests longer while others are at work, so that the cheap ones stay quick. */
export class Pace {
  #costs: number[] = [];

  rest(start: number, end: number, others: number, backlog: boolean): number {
    this.#costs = [...this.#costs, end - start].slice(-turnsRemembered);
    // A turn that only had to wait says nothing of the next.
    const cost = backlog
      ? end - start
      : (this.#costs.toSorted((a, b) => a - b)[(this.#costs.length - 1) >> 1] as number);
    const least = restAfter(cost, backlog);
    if (least < freeMs || others === 0) return least;
    // On a common beat, subscriptions to the same views share each refresh.
    const beat = longestBeatMs / 2 ** Math.max(0, Math.floor(Math.log2(longestBeatMs / (cost + least * 2 * others))));
    return Math.ceil((end + least) / beat) * beat - end;
  }
}
