import type { Listener, ReadOptions } from '../../api.ts';
import { messageOf } from '../../error.ts';
import type { Core } from '../core.ts';
import { readingOf } from '../reading.ts';
import { Subscriber } from './subscriber.ts';
import { Topic } from './topic.ts';
import { trackRuns } from './track-runs.ts';
import { trackView } from './track-view.ts';
import type { Tracker } from './tracker.ts';

export class Subscriptions {
  readonly #core: Core;
  readonly #topics = new Map<string, Topic>();
  readonly #following = new Set<Topic>();

  constructor(core: Core) {
    this.#core = core;
  }

  async subscribe(name: string, options: ReadOptions, listener: Listener): Promise<() => void> {
    const core = this.#core;
    const { parameters = {}, order = [], limit, columns, where, search, range, summary, recent } = options;
    const reading = await readingOf(core, name, options);
    const id = name.toLowerCase();
    const whole = core.blueprint.catalog.get(id)?.kind === 'view' && order.length === 0 && !limit && !summary;
    const key = JSON.stringify([id, whole, parameters, order, limit, columns, where, search, range, summary, recent]);
    const byChanges = (): Tracker => trackView(core, id, options);
    // The few rows of a chart's range are read again in less time than it takes to find their changes.
    const tracker = (): Tracker =>
      whole && !range ? byChanges() : trackRuns(core, id, options, whole ? byChanges : undefined);
    const topic = this.#topics.get(key) ?? new Topic(core, reading, tracker(), this.#following);
    this.#topics.set(key, topic);
    const subscriber = new Subscriber(listener, () => topic.wake());
    await topic.add(subscriber);
    return () => {
      subscriber.discardQueued();
      if (!topic.subscribers.delete(subscriber) || topic.subscribers.size > 0) return;
      this.#topics.delete(key);
      topic
        .close()
        .catch((error: unknown) => core.log.warn(`A subscription to "${name}" did not end well: ${messageOf(error)}`));
    };
  }

  async settle(): Promise<void> {
    for (const topic of this.#topics.values()) await topic.update();
  }

  async close(): Promise<void> {
    for (const topic of this.#topics.values()) await topic.close();
    this.#topics.clear();
  }
}
