import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';
import type { ProjectInfo } from '../../api.ts';
import { whyOff } from '../../connectors/off.ts';
import { openSink, runSink, type Sink, wantsChangedIds } from '../../delivery/sink.ts';
import { digestOf } from '../../digest.ts';
import { messageOf } from '../../error.ts';
import { Lane } from '../../lane.ts';
import { sinkRejectsId } from '../../plan/inputs.ts';
import type { SinkDefinition } from '../../project/model.ts';
import { folderName } from '../../storage/store.ts';
import type { Core } from '../core.ts';
import { batchOf } from '../ingest/objects.ts';
import { SinkMeter } from '../metrics/sink-meter.ts';
import { fingerprintOf, RelationFeed } from './feed.ts';
import { restAfter, restForClock } from './pace.ts';

interface Open {
  definition: SinkDefinition;
  /** Changes when the sink has to be opened again. */
  version: string;
  feed: RelationFeed;
  /** Its calls take turns. */
  sink: Sink;
  meter: SinkMeter;
  stop: AbortController;
  running?: Promise<void>;
  error?: string;
}

export class Sinks {
  readonly #core: Core;
  readonly #open = new Map<string, Open>();

  constructor(core: Core) {
    this.#core = core;
  }

  describe(): ProjectInfo['sinks'] {
    return this.#core.blueprint.sinks.map(({ name, from, target }) => ({
      ...{ name, from: from.name, connector: target.connector, off: whyOff(target.options) },
      error: this.#open.get(name)?.error,
    }));
  }

  /** How far the sinks of a relation have had its rows. One that is not open has had none. */
  deliveredThrough(id: string): number {
    const reading = this.#core.blueprint.sinks.filter(({ from }) => from.name.toLowerCase() === id);
    return Math.min(...reading.map(({ name }) => this.#open.get(name)?.sink.deliveredThrough ?? -Infinity));
  }

  /** Since when a sink has had changes that it has not delivered. */
  waitingSince(name: string): number | undefined {
    return this.#open.get(name)?.meter.waitingSince;
  }

  /** Opens all, or those that have run before. With `follow`, each then delivers changes as they happen. */
  async open(follow: boolean, which: 'all' | 'known' = 'all'): Promise<void> {
    for (const definition of this.#core.blueprint.sinks) {
      if (which === 'known' && !existsSync(this.#directoryOf(definition))) continue;
      const open = this.#open.get(definition.name) ?? (await this.#openOne(definition));
      this.#open.set(definition.name, open);
      if (follow) open.running ??= this.#follow(open);
    }
  }

  /** Closes all, or those that the project no longer has in the same form. */
  async close(which: 'all' | 'outdated'): Promise<void> {
    for (const [name, open] of this.#open) {
      const now = this.#core.blueprint.sinks.find((sink) => sink.name === name);
      if (which === 'outdated' && now && this.#versionOf(now) === open.version) continue;
      this.#open.delete(name);
      open.stop.abort();
      await open.running;
      open.meter.close();
      await open.sink.close();
      await open.feed.close();
    }
  }

  /** Syncs each open sink once. With `finishing`, open windows are delivered too. */
  async sync(finishing = false): Promise<void> {
    const syncs = [...this.#open.values()].map(async (open) => {
      open.feed.finishing = finishing;
      this.#report(open, await open.sink.sync(open.stop.signal).then(() => undefined, messageOf));
      open.feed.finishing = false;
    });
    await Promise.all(syncs);
  }

  /** After an erasure: names what the sinks cannot repair. */
  async forget(): Promise<string[]> {
    await this.sync();
    const left: string[] = [];
    for (const { definition, sink, error } of this.#open.values()) {
      if (error) left.push(`the sink "${definition.name}" is repaired only once it works again: ${error}`);
      left.push(...(await sink.forget()));
    }
    return left;
  }

  interrupt(): void {
    for (const { stop } of this.#open.values()) stop.abort();
  }

  async #openOne(definition: SinkDefinition): Promise<Open> {
    const { blueprint, database, ingest, clock, log } = this.#core;
    const { name, from, target } = definition;
    const stateDirectory = this.#directoryOf(definition);
    await mkdir(stateDirectory, { recursive: true });
    const feed = new RelationFeed(
      this.#core,
      from.name.toLowerCase(),
      await database.connect(),
      wantsChangedIds(target),
    );
    const meter = new SinkMeter(this.#core, name, feed);
    const opened = await openSink({
      ...{ name, spec: target, feed, stateDirectory, clock, log },
      projectDirectory: blueprint.project.directory,
      redact: blueprint.project.redact,
      delivered: (rows) => meter.add({ rows }),
      async refused(rows) {
        const arrived = clock.now();
        const batch = batchOf(
          rows.map((row) => ({ ...row, sink: name, arrived: new Date(arrived) })),
          name,
        );
        await ingest.submit({ input: sinkRejectsId, arrived, batch });
        meter.add({ rejected: rows.length });
      },
    }).catch(async (error: unknown) => {
      meter.close();
      await feed.close();
      throw error;
    });
    return {
      definition,
      version: this.#versionOf(definition),
      feed,
      meter,
      sink: takingTurns(opened, meter),
      stop: new AbortController(),
    };
  }

  #follow(open: Open): Promise<void> {
    const { pulse, ingest, clock } = this.#core;
    const { feed, sink, stop } = open;
    let unlisten = (): void => {};
    let began = performance.now();
    const changed = async (): Promise<void> => {
      const ticksAt = performance.now() + restForClock(performance.now() - began);
      const due = (): boolean => feed.changed || (feed.stale && performance.now() >= ticksAt);
      const rest = restAfter(feed.cost, ingest.backlog);
      if (rest >= 1) await setTimeout(rest, undefined, { ref: false });
      if (!due() && !stop.signal.aborted) {
        await new Promise<void>((resolve) => {
          unlisten = pulse.listen(() => due() && resolve());
        });
        unlisten();
      }
      began = performance.now();
    };
    return runSink(sink, { changed, signal: stop.signal, clock, report: (error) => this.#report(open, error) }).finally(
      () => unlisten(),
    );
  }

  #report(open: Open, error: string | undefined): void {
    const { log } = this.#core;
    if (error && error !== open.error) log.warn(`The sink "${open.definition.name}": ${error}`);
    if (!error && open.error) log.info(`The sink "${open.definition.name}" works again`);
    open.error = error;
  }

  #directoryOf({ name }: SinkDefinition): string {
    return this.#core.journal.store.path('sinks', folderName(name));
  }

  #versionOf({ from, target }: SinkDefinition): string {
    const { catalog, queries } = this.#core.blueprint;
    const id = from.name.toLowerCase();
    const plan = catalog.get(id);
    return digestOf([
      target,
      fingerprintOf(this.#core, id),
      plan?.shape,
      plan?.kind === 'view' && plan.retentionMs,
      queries.get(id)?.node,
    ]);
  }
}

function takingTurns(sink: Sink, meter: SinkMeter): Sink {
  const lane = new Lane();
  return {
    sync: (signal) => lane.run(() => meter.during(() => sink.sync(signal))),
    forget: () => lane.run(() => sink.forget()),
    close: () => lane.run(() => sink.close()),
    get paceMs() {
      return sink.paceMs;
    },
    get deliveredThrough() {
      return sink.deliveredThrough;
    },
  };
}
