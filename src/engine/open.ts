import { join, resolve } from 'node:path';
import type { Checked, Freshet, OpenOptions } from '../api.ts';
import { systemClock } from '../clock.ts';
import { lockDirectory } from '../control/lock.ts';
import { FreshetError } from '../error.ts';
import { silentLogger } from '../log.ts';
import type { Diagnostic } from '../project/diagnostic.ts';
import { renderDiagnostics } from '../project/render.ts';
import { Database } from '../sql/database.ts';
import { removeSnapshots } from '../storage/snapshot.ts';
import { Store } from '../storage/store.ts';
import { type Blueprint, drawBlueprint, isError, planStoredInputs } from './blueprint.ts';
import type { Core } from './core.ts';
import { explainViews } from './describe.ts';
import { conflictsOf, enforce } from './edit.ts';
import { Decoders } from './ingest/decoders.ts';
import { Ingest } from './ingest/ingest.ts';
import { Journal } from './ingest/journal.ts';
import { Pulse } from './live/pulse.ts';
import { memoryLimitOf } from './memory-limit.ts';
import { Meters } from './metrics/meters.ts';
import { StepMeter } from './metrics/step-meter.ts';
import { HeldPages } from './paging/held-pages.ts';
import { Pipeline } from './pipeline.ts';
import { Graph } from './views/graph.ts';
import { laneCount } from './views/lanes.ts';
import { Views } from './views/views.ts';

/** Reads a project and plans it, without touching its data. */
export async function check(directory: string, options: OpenOptions = {}): Promise<Checked> {
  const blueprint = await drawBlueprint(directory, options.env ?? process.env);
  blueprint.close();
  return { diagnostics: blueprint.diagnostics, views: explainViews(blueprint) };
}

/** Opens a project as the one owner of its data directory. Its sources and sinks run only after `start`. */
export async function open(directory: string, options: OpenOptions = {}): Promise<Freshet> {
  const { env = process.env, clock = systemClock, log = silentLogger, connectors, mirrorsTakePushes = false } = options;
  const memoryLimit = memoryLimitOf(options);
  // Each part that has been opened, to be closed in the reverse order.
  const closers: (() => void | Promise<void>)[] = [];
  const closeAll = async (): Promise<void> => {
    for (const close of closers.splice(0).reverse()) await close();
  };
  try {
    const blueprint = await drawBlueprint(directory, env, connectors);
    let current = (): Blueprint => blueprint;
    closers.push(() => current().close());
    refuse(blueprint.diagnostics);
    const data = resolve(options.data ?? join(directory, '.freshet'));
    closers.push((await lockDirectory(data)).release);
    const store = await Store.open(data);
    await removeSnapshots(store, 'abandoned');
    const database = await Database.open({ spillDirectory: store.path('scratch', 'spill'), memoryLimit });
    closers.push(() => database.close());
    const writing = await database.connect();
    const refreshing = await Promise.all(Array.from({ length: laneCount }, () => database.connect()));
    closers.push(...[writing, ...refreshing].map((connection) => () => connection.close()));
    // Any DDL in the macros' database would have the decoders' prepared statements planned again on every run.
    await writing.run("ATTACH ':memory:' AS scratch");

    const journal = new Journal(store, writing, clock);
    const views = new Views(new Graph(refreshing, journal, log), journal, database);
    const decoders = new Decoders(database, store);
    const pulse = new Pulse();
    const meters = new Meters();
    const heldPages = new HeldPages(store, clock);
    const ingest = new Ingest(journal, decoders, views, new StepMeter(meters, clock), (arrivals) =>
      pulse.beat(arrivals),
    );
    closers.push(
      () => store.removed(),
      () => heldPages.clear(),
      () => journal.close(),
      () => views.close(),
      () => decoders.clear(),
    );
    const core: Core = {
      blueprint,
      database,
      journal,
      decoders,
      ingest,
      views,
      pulse,
      meters,
      heldPages,
      mirrorsTakePushes,
      clock,
      log,
    };
    current = () => core.blueprint;
    await views.open();
    await recover(core);
    for (const warning of blueprint.diagnostics) log.warn(renderDiagnostics([warning]));
    return new Pipeline(core, () => drawBlueprint(directory, env, connectors), closeAll);
  } catch (error) {
    await closeAll();
    throw error;
  }
}

function refuse(diagnostics: Diagnostic[]): void {
  if (diagnostics.some(isError)) throw new FreshetError('invalid', renderDiagnostics(diagnostics));
}

/** Rows in the log were acknowledged under the definitions of that run, so those are what reads them again. */
async function recover(core: Core): Promise<void> {
  const { blueprint, journal, ingest } = core;
  const logged = await ingest.recover();
  const stored = journal.store.manifest.definitions;
  if (stored && logged.length > 0 && JSON.stringify(stored) !== JSON.stringify(blueprint.definitions)) {
    await enforce(core, await planStoredInputs(stored), stored);
    await ingest.replay(logged.splice(0));
    await journal.commit();
  }
  refuse(conflictsOf(core, blueprint));
  await enforce(core, blueprint.catalog, blueprint.definitions, blueprint);
  await ingest.replay(logged);
}
