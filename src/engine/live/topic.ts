import { setTimeout } from 'node:timers/promises';
import type { LiveEvent } from '../../api.ts';
import { FreshetError, messageOf } from '../../error.ts';
import { Lane } from '../../lane.ts';
import type { Core } from '../core.ts';
import type { Reading } from '../reading.ts';
import { Pace } from './pace.ts';
import type { Stored } from './pulse.ts';
import { stampOf } from './stamp.ts';
import type { Subscriber } from './subscriber.ts';
import type { Tracker } from './tracker.ts';

/** A topic that starts behind waits this long to catch up, while the other panels of its page get their first rows. */
const catchUpMs = 200;
/** A fault may pass by itself, as when memory ran out. */
const retryMs = 5000;

/** All who subscribe to the same rows. Their changes are found and encoded once. */
export class Topic {
  readonly subscribers = new Set<Subscriber>();
  readonly #core: Core;
  readonly #tracker: Tracker;
  readonly #lane = new Lane();
  readonly #unlisten: () => void;
  #reading: Reading;
  #stamp = '';
  #error: LiveEvent | undefined;
  readonly #following: Set<Topic>;
  readonly #pace = new Pace();
  /** When the first rows came that subscribers have not been shown. */
  #unseenSince = Infinity;
  #restsUntil = 0;
  #retryAt = 0;

  /** `following` holds the topics that have had changes to send of late. */
  constructor(core: Core, reading: Reading, tracker: Tracker, following: Set<Topic>) {
    this.#following = following;
    this.#core = core;
    this.#reading = reading;
    this.#tracker = tracker;
    this.#unlisten = core.pulse.listen((arrivals) => {
      this.#note(arrivals);
      this.wake();
    });
  }

  wake(): void {
    if (!this.#following.has(this) && this.#due()) void this.#follow();
  }

  /** Sends what is due. It resolves to the fault, if there is one. */
  update(): Promise<LiveEvent | undefined> {
    return this.#lane.run(async () => {
      if (!this.#due()) return this.#error;
      this.#stamp = stampOf(this.#core, this.#reading);
      const { clock } = this.#core;
      const [start, arrived] = [clock.now(), this.#unseenSince];
      this.#unseenSince = Infinity;
      try {
        const wanted = [...this.subscribers].some((subscriber) => subscriber.awaitsSnapshot);
        const { reading, change, snapshot, anew, behind } = await this.#tracker.poll(wanted);
        [this.#reading, this.#error] = [reading, undefined];
        if (behind) [this.#stamp, this.#restsUntil] = ['', performance.now() + catchUpMs];
        const sql = snapshot && (await reading.sql());
        const ms = Number.isFinite(arrived) ? clock.now() - arrived : undefined;
        for (const subscriber of this.subscribers) {
          if (snapshot && (anew || subscriber.needsSnapshot)) {
            subscriber.send({ event: 'snapshot', json: snapshot, ms: clock.now() - start, sql });
          } else if (change) subscriber.send({ event: 'change', json: change, ms });
        }
      } catch (error) {
        const json = JSON.stringify({
          detail: messageOf(error),
          hint: error instanceof FreshetError ? error.hint : undefined,
        });
        const told = this.#error?.json === json || this.#core.views.stopping;
        [this.#error, this.#retryAt] = [{ event: 'error', json }, clock.now() + retryMs];
        if (!told) for (const subscriber of this.subscribers) subscriber.send(this.#error);
      }
      return this.#error;
    });
  }

  /** A subscriber that comes during a fault hears of it at once. */
  async add(subscriber: Subscriber): Promise<void> {
    const known = this.#error;
    this.subscribers.add(subscriber);
    const error = await this.update();
    if (error && error.json === known?.json) subscriber.send(error);
  }

  close(): Promise<void> {
    this.#unlisten();
    this.subscribers.clear();
    return this.#lane.run(() => this.#tracker.close());
  }

  #note(arrivals: Stored[]): void {
    const { catalog } = this.#core.blueprint;
    for (const { input, arrived } of arrivals) {
      if (arrived < this.#unseenSince && this.#reading.ids.some((id) => catalog.get(id)?.inputs.includes(input)))
        this.#unseenSince = arrived;
    }
  }

  #due(): boolean {
    if (this.subscribers.size === 0) return false;
    if (stampOf(this.#core, this.#reading) !== this.#stamp) return true;
    if (this.#error) return this.#core.clock.now() >= this.#retryAt;
    return [...this.subscribers].some((subscriber) => subscriber.awaitsSnapshot);
  }

  async #follow(): Promise<void> {
    this.#following.add(this);
    if (this.#restsUntil > performance.now())
      await setTimeout(this.#restsUntil - performance.now(), undefined, { ref: false });
    while (this.#due()) {
      const start = performance.now();
      await this.update();
      const rest = this.#pace.rest(start, performance.now(), this.#following.size - 1, this.#core.ingest.backlog);
      if (rest >= 1) await setTimeout(rest, undefined, { ref: false });
    }
    this.#following.delete(this);
  }
}
