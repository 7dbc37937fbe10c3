const second = 1000;
const minute = 60 * second;
const hour = 60 * minute;
const day = 24 * hour;
const month = 30 * day;
const tickSteps = [
  ...[1, 2, 5, 10, 15, 30].map((n) => n * second),
  ...[1, 2, 5, 10, 15, 30].map((n) => n * minute),
  ...[1, 2, 3, 6, 12].map((n) => n * hour),
  ...[1, 2, 7, 14].map((n) => n * day),
  ...[1, 2, 3, 6, 12, 24, 60, 120, 600].map((n) => n * month),
];

export interface Tick {
  at: number;
  label: string;
}

/** Writes times as the clocks of one zone show them, whatever the browser's own zone. */
export class Zone {
  readonly #parts: Intl.DateTimeFormat;
  readonly #dayAndMonth: Intl.DateTimeFormat;
  readonly #monthAndYear: Intl.DateTimeFormat;
  readonly #date: Intl.DateTimeFormat;
  readonly #offsets = new Map<number, number>();
  #stamped = { second: Number.NaN, text: '' };

  constructor(timeZone: string) {
    // Swedish dates read `2026-01-31 23:59:59`.
    this.#parts = new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'medium' });
    this.#dayAndMonth = new Intl.DateTimeFormat(undefined, { timeZone, day: 'numeric', month: 'short' });
    this.#monthAndYear = new Intl.DateTimeFormat(undefined, { timeZone, month: 'short', year: 'numeric' });
    this.#date = new Intl.DateTimeFormat(undefined, { timeZone, dateStyle: 'medium' });
  }

  /** `2026-01-31 23:59:59` */
  stamp(at: number): string {
    // The lines of a log mostly share their second.
    const whole = Math.floor(at / second);
    if (this.#stamped.second !== whole) this.#stamped = { second: whole, text: this.#parts.format(at) };
    return this.#stamped.text;
  }

  /** What this zone's clocks show at an instant, held as if it were UTC. */
  wall(at: number): number {
    return at + this.#offset(at);
  }

  /** The reverse of `wall`. */
  instant(wall: number): number {
    return wall - this.#offset(wall - this.#offset(wall));
  }

  /** An instant or a span, with no more detail than it has. */
  period(start: number, end = start): string {
    const times = [this.#clock(start), this.#clock(end)];
    if (times.every((time) => time === '00:00:00')) {
      const months = start < end && [start, end].every((at) => new Date(this.wall(at)).getUTCDate() === 1);
      return (months ? this.#monthAndYear : this.#date).formatRange(start, Math.max(start, end - 1));
    }
    const [from, to] = times.every((time) => time.endsWith(':00')) ? times.map((time) => time.slice(0, 5)) : times;
    const opening = `${this.#date.format(start)}, ${from}`;
    if (end === start) return opening;
    const sameDay = this.#date.format(start) === this.#date.format(end - 1);
    return `${opening} – ${sameDay ? '' : `${this.#date.format(end)}, `}${to}`;
  }

  /** At most about `count` round times of this zone from `from` to `to`, at least `finest` apart. */
  ticks(from: number, to: number, count: number, finest = 0): Tick[] {
    const wanted = Math.max((to - from) / count, finest * 0.9);
    const step = tickSteps.find((size) => size >= wanted) ?? Math.ceil(wanted / (12 * month)) * 12 * month;
    // When the clocks go back, an hour comes twice, and when they go forward, one is missing.
    const within = (offset: number): number[] =>
      [...roundTimes(from + offset, to + offset, step)]
        .map((local) => local - offset)
        .filter((at) => this.#offset(at) === offset);
    const ticks =
      step < day
        ? [...new Set([this.#offset(from), this.#offset(to)])].flatMap(within)
        : [...roundTimes(this.wall(from), this.wall(to), step)].map((local) => this.instant(local));
    return ticks.filter((at) => at >= from && at <= to).map((at) => ({ at, label: this.#label(at, step) }));
  }

  #label(at: number, step: number): string {
    if (step >= 12 * month) return this.stamp(at).slice(0, -15);
    if (step >= month) return this.#monthAndYear.format(at);
    const clock = this.#clock(at);
    if (step >= day || clock === '00:00:00') return this.#dayAndMonth.format(at);
    return step < minute ? clock : clock.slice(0, 5);
  }

  #clock(at: number): string {
    return this.stamp(at).slice(-8);
  }

  /** Asking `Intl` is slow, and a chart asks for each of its windows. Clocks change at most once a day. */
  #offset(at: number): number {
    const [before, after] = [Math.floor(at / day), Math.floor(at / day) + 1].map((index) => {
      if (!this.#offsets.has(index)) this.#offsets.set(index, this.#exactOffset(index * day));
      return this.#offsets.get(index) as number;
    });
    return before === after ? (before as number) : this.#exactOffset(at);
  }

  #exactOffset(at: number): number {
    const local = Date.parse(`${this.stamp(at).padStart(19, '0').replace(' ', 'T')}Z`);
    return local - Math.floor(at / second) * second;
  }
}

/** Both ends and the results are local times, held as if they were UTC. */
function* roundTimes(from: number, to: number, step: number): Generator<number> {
  if (step < month) {
    const firstMonday = step % (7 * day) === 0 ? 4 * day : 0;
    for (let at = Math.ceil((from - firstMonday) / step) * step + firstMonday; at <= to; at += step) yield at;
    return;
  }
  const months = step / month;
  const first = Math.floor(((new Date(from).getUTCFullYear() - 2000) * 12) / months) * months;
  for (let index = first; Date.UTC(2000, index) <= to; index += months) yield Date.UTC(2000, index);
}
