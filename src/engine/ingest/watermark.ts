import type { Clock } from '../../clock.ts';

/** Rows dated further ahead of the clock than this never move a watermark. */
export const maxAheadMs = 60_000;

/** A TIMESTAMP column holds local time, so its watermark and the clock are compared in local time too. */
export function localScale(timeZone: string): (epochMs: number) => number {
  if (timeZone === 'UTC') return (epochMs) => epochMs;
  const format = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  return (epochMs) => {
    const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(format.format(epochMs)) ?? [];
    return epochMs + (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
  };
}

/** In epoch milliseconds. It never goes back and never passes the clock. */
export class Watermark {
  readonly #clock: Clock;
  /** The clock's time on the scale of the time column. */
  scale: (epochMs: number) => number = (epochMs) => epochMs;
  #value = -Infinity;
  /** When `#value` was read, while the stream is caught up and so moves with the clock. */
  #readAt: number | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
    this.#readAt = clock.now();
  }

  get value(): number {
    if (this.#readAt === undefined) return this.#value;
    const now = this.#clock.now();
    const moved = Math.min(this.#value + (now - this.#readAt), this.scale(now));
    this.#readAt = now;
    this.#value = Math.max(this.#value, moved);
    return this.#value;
  }

  /** What it would be after `raise`. */
  raised(candidate: number): number {
    return Math.max(this.value, Math.min(candidate, this.scale(this.#clock.now())));
  }

  raise(candidate: number): void {
    this.#value = this.raised(candidate);
  }

  set caughtUp(caughtUp: boolean) {
    this.#value = this.value;
    this.#readAt = caughtUp ? this.#clock.now() : undefined;
  }
}
