// A station's bikes depend on the time alone, so history, live polls and a second run all agree.
import { Random } from '../../shared/random.ts';
import type { Station } from './city.ts';

export interface Status {
  station_id: string;
  num_bikes_available: number;
  num_docks_available: number;
  is_renting: boolean;
}

const minute = 60_000;

export class Tide {
  readonly #stations: Station[];
  readonly #clock = new Intl.DateTimeFormat('en-GB', {
    timeZone: 'Europe/Paris',
    weekday: 'short',
    hour: 'numeric',
    minute: 'numeric',
    hourCycle: 'h23',
  });

  constructor(stations: Station[]) {
    this.#stations = stations;
  }

  statusAt(time: number): Status[] {
    const atWork = this.#atWork(time);
    return this.#stations.map(({ station_id, capacity, pull, level }, index) => {
      const share = level + pull * (atWork - 0.45) + 0.15 * drift(index, time, 90 * minute);
      const bikes = Math.min(capacity, Math.max(0, Math.round(capacity * share + drift(index, time, minute))));
      // Two stations are closed for roadworks.
      const is_renting = index % 60 !== 40;
      return { station_id, num_bikes_available: bikes, num_docks_available: capacity - bikes, is_renting };
    });
  }

  /** The share of commuters who have ridden in and not yet back. */
  #atWork(time: number): number {
    const [day = '', hours, minutes] = this.#clock.format(time).split(/\W+/);
    const hour = Number(hours) + Number(minutes) / 60;
    const after = (peak: number, spread: number): number => 1 / (1 + Math.exp((peak - hour) / spread));
    return day.startsWith('S') ? 0.55 * (after(13, 1.2) - after(19.5, 0.8)) : after(8.4, 0.5) - after(18, 0.8);
  }
}

/** Wanders between -1 and 1, with a new goal in each period. */
function drift(seed: number, time: number, periodMs: number): number {
  const position = time / periodMs + seed * 0.618;
  const goal = (step: number): number => new Random(seed, periodMs, step).between(-1, 1);
  const step = Math.floor(position);
  return goal(step) + (goal(step + 1) - goal(step)) * (position - step);
}
