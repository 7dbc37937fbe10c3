/** As many as theme.css has. */
export const mostColors = 8;
/** Of all the categories that are too small for a colour of their own. */
export const restColor = '--series-rest';
const mostRemembered = 1000;
const slots = Array.from({ length: mostColors }, (_, slot) => slot);

export function seriesColor(index: number): string {
  return `--series-${index % mostColors}`;
}

/** Gives a category one colour in all panels. Only where two of one colour meet does the later borrow another. */
export class Palette {
  readonly #known = new Map<string, { column: string; slot: number }>();

  /** The CSS variable for each of these values of a column. */
  assign(column: string, names: string[]): string[] {
    const given = new Map<string, number>();
    const isFree = (slot: number): boolean => ![...given.values()].includes(slot);
    for (const name of names) {
      const slot = this.#known.get(name)?.slot;
      if (slot !== undefined && isFree(slot)) given.set(name, slot);
    }
    for (const name of names.filter((other) => !given.has(other))) {
      const slot = this.#leastUsed(column, given.size < mostColors ? slots.filter(isFree) : slots);
      given.set(name, slot);
      if (!this.#known.has(name)) this.#known.set(name, { column, slot });
    }
    for (const oldest of this.#known.keys()) {
      if (this.#known.size <= mostRemembered) break;
      this.#known.delete(oldest);
    }
    return names.map((name) => seriesColor(given.get(name) ?? 0));
  }

  #leastUsed(column: string, among: number[]): number {
    const used = [...this.#known.values()].filter((known) => known.column === column);
    const uses = among.map((slot) => used.filter((known) => known.slot === slot).length);
    return among[uses.indexOf(Math.min(...uses))] ?? 0;
  }
}
