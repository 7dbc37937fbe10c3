import { mostSeries, type Series } from './series.ts';

/** Names each series' colour, as in theme.css. A series keeps its colour for as long as it is on the chart. */
export class Palette {
  #slots = new Map<string, number>();

  assign(series: Series[]): string[] {
    const kept = new Map([...this.#slots].filter(([name]) => series.some((one) => !one.rest && one.name === name)));
    const free = Array.from({ length: mostSeries }, (_, slot) => slot).filter(
      (slot) => ![...kept.values()].includes(slot),
    );
    this.#slots = kept;
    return series.map(({ name, rest }) => {
      if (rest) return '--series-rest';
      if (!kept.has(name)) kept.set(name, free.shift() ?? 0);
      return `--series-${kept.get(name)}`;
    });
  }
}
