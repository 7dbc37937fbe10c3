import { basename } from 'node:path';
import type {
  DataSnapshot,
  Erasure,
  Freshet,
  Listener,
  Measurement,
  Progress,
  ProjectInfo,
  QueryOptions,
  QueryResult,
  ReadOptions,
  Result,
  Verdict,
} from '../api.ts';
import type { Dashboards } from '../dashboards/read.ts';
import { FreshetError, messageOf } from '../error.ts';
import type { Batch, Receipt } from '../formats/batch.ts';
import type { RowSchema } from '../formats/schema.ts';
import { revealsRejects } from '../plan/origins.ts';
import type { Diagnostic } from '../project/diagnostic.ts';
import { renderDiagnostics } from '../project/render.ts';
import { Leases } from '../storage/leases.ts';
import { AdHoc } from './adhoc/adhoc.ts';
import { type Blueprint, isError, requireConnectors } from './blueprint.ts';
import type { Core } from './core.ts';
import { describeRelations } from './describe.ts';
import { conflictsOf, enforce } from './edit.ts';
import { inputNamed, writableInput } from './ingest/named.ts';
import { batchOf } from './ingest/objects.ts';
import { Sinks } from './live/sinks.ts';
import { Sources } from './live/sources.ts';
import { Subscriptions } from './live/subscriptions.ts';
import { measure } from './metrics/parts.ts';
import { Sampler } from './metrics/sampler.ts';
import { readPage } from './paging/pages.ts';
import { asFreshetError } from './reads.ts';
import { runOnce } from './run-once.ts';
import { erase } from './upkeep/erase.ts';
import { retry } from './upkeep/rejects.ts';
import { Upkeep } from './upkeep/upkeep.ts';
import { verify } from './upkeep/verify.ts';
import { watchProject } from './watch.ts';

/** An open project: it checks each request and hands it to the part that does the work. */
export class Pipeline implements Freshet {
  readonly #core: Core;
  readonly #redraw: () => Promise<Blueprint>;
  readonly #release: () => Promise<void>;
  readonly #sources: Sources;
  readonly #sinks: Sinks;
  readonly #subscriptions: Subscriptions;
  readonly #upkeep: Upkeep;
  readonly #sampler: Sampler;
  readonly #adhoc: AdHoc;
  readonly #calls = new Leases();
  #revision = 1;
  /** The edit that was read last, if it was not applied. */
  #refused: Blueprint | undefined;
  #mistakes: string | undefined;
  /** Set while it is started. */
  #unwatch: (() => void) | undefined;
  #closing: Promise<void> | undefined;

  constructor(core: Core, redraw: () => Promise<Blueprint>, release: () => Promise<void>) {
    [this.#core, this.#redraw, this.#release] = [core, redraw, release];
    this.#sources = new Sources(core);
    this.#adhoc = new AdHoc(core);
    this.#sinks = new Sinks(core);
    this.#sampler = new Sampler(core, this.#sinks);
    this.#subscriptions = new Subscriptions(core);
    this.#upkeep = new Upkeep(core, (id) => this.#sinks.deliveredThrough(id));
  }

  describe(): ProjectInfo {
    const { directory, timeZone } = this.#core.blueprint.project;
    const [revision, mistakes] = [this.#revision, this.#mistakes];
    return {
      name: basename(directory),
      timeZone,
      revision,
      now: new Date(this.#core.clock.now()).toISOString(),
      relations: describeRelations(this.#core),
      sinks: this.#sinks.describe(),
      mistakes,
    };
  }

  dashboards(): Dashboards {
    const { dashboards, outlines } = this.#core.blueprint;
    return { dashboards, outlines };
  }

  revealsRejects(name: string): boolean {
    return revealsRejects(this.#core.blueprint, name);
  }

  schemaOf(name: string): RowSchema {
    return writableInput(this.#core, name).plan.spec.schema;
  }

  push(name: string, rows: readonly object[] | Batch, idempotencyKey?: string): Promise<Receipt> {
    return this.#call(() => {
      const { ingest, clock } = this.#core;
      const batch = 'bytes' in rows ? rows : batchOf(rows, 'push');
      return ingest.submit(
        { input: writableInput(this.#core, name).plan.id, arrived: clock.now(), batch },
        idempotencyKey,
      );
    });
  }

  read<Row>(name: string, options: ReadOptions = {}): Promise<Result<Row>> {
    return this.#call(() => readPage(this.#core, name, options) as Promise<Result<Row>>);
  }

  query<Row>(sql: string, options: QueryOptions = {}): Promise<QueryResult<Row>> {
    return this.#call(() => this.#adhoc.query(sql, options) as Promise<QueryResult<Row>>);
  }

  subscribe(name: string, options: ReadOptions, listener: Listener): Promise<() => void> {
    return this.#call(() => this.#subscriptions.subscribe(name, options, listener));
  }

  start(): Promise<void> {
    const { log } = this.#core;
    const failed = (error: unknown): void => log.error(`An edit was not applied: ${messageOf(error)}`);
    return this.#upkept(async () => {
      requireConnectors(this.#core.blueprint);
      this.#unwatch ??= watchProject(
        () => this.#refused ?? this.#core.blueprint,
        () => this.reload(),
        failed,
      );
      this.#upkeep.mode = 'serving';
      this.#sampler.start();
      await this.#sinks.open(true);
      await this.#sources.start(false);
    });
  }

  runOnce(onProgress?: (progress: Progress) => void): Promise<Progress> {
    return this.#call(async () => {
      requireConnectors(this.#core.blueprint);
      const parts = { sources: this.#sources, sinks: this.#sinks, upkeep: this.#upkeep };
      return runOnce(this.#core, { ...parts, onProgress, isClosing: () => !!this.#closing });
    });
  }

  settle(): Promise<void> {
    return this.#call(async () => {
      await this.#core.views.refreshAll();
      await this.#sinks.sync();
      await this.#upkeep.settle();
      await this.#subscriptions.settle();
    });
  }

  reload(): Promise<Diagnostic[]> {
    return this.#upkept(async () => {
      const { log } = this.#core;
      const diagnostics = await this.#redraw().then(
        (next) => this.#apply(next),
        (error: unknown): Diagnostic[] => [{ severity: 'error', message: messageOf(error) }],
      );
      const refused = diagnostics.some(isError);
      this.#mistakes = refused ? renderDiagnostics(diagnostics) : undefined;
      if (refused) log.error(`The edit was not applied, and the pipeline runs as it was:\n${this.#mistakes}`);
      else log.info(`The edit was applied${diagnostics.length > 0 ? `:\n${renderDiagnostics(diagnostics)}` : ''}`);
      return diagnostics;
    });
  }

  verify(): Promise<Verdict[]> {
    return this.#call(() => verify(this.#core));
  }

  rebuild(): Promise<void> {
    const { views, pulse } = this.#core;
    return this.#upkept(async () => {
      await views.exclusive(() => views.wipe());
      pulse.beat();
      await views.current([...views.graph.views.keys()], async (snapshot) =>
        snapshot.require([...views.graph.views.keys()]),
      );
    });
  }

  delete(name: string, where: string): Promise<Erasure> {
    return this.#upkept(async () => {
      requireConnectors(this.#core.blueprint);
      const input = inputNamed(this.#core, name);
      const erasure = await this.#adhoc.without(() => erase(this.#core, input, where));
      await this.#sinks.close('outdated');
      await this.#sinks.open(!!this.#unwatch, 'known');
      erasure.unrepaired.push(...(await this.#sinks.forget()));
      if (!this.#unwatch) await this.#sinks.close('all');
      this.#core.pulse.beat();
      return erasure;
    });
  }

  retry(name: string): Promise<Receipt> {
    return this.#upkept(() =>
      retry(this.#core, writableInput(this.#core, name)).finally(() => this.#core.pulse.beat()),
    );
  }

  measure(): Measurement[] {
    return measure(this.#core, this.#sinks);
  }

  snapshot(): Promise<DataSnapshot> {
    return this.#upkept(() => this.#upkeep.snapshot());
  }

  close(): Promise<void> {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  async #close(): Promise<void> {
    const { views } = this.#core;
    try {
      this.#unwatch?.();
      await this.#sampler.stop();
      await this.#sources.stop();
      await this.#core.ingest.between(async () => {});
      views.stopping = true;
      this.#sinks.interrupt();
      await this.#adhoc.close();
      await this.#calls.ended();
      await this.#upkeep.stop();
      await this.#sources.stop();
      await this.#sinks.close('all');
      await this.#subscriptions.close();
      await this.#upkeep.save(true);
    } finally {
      await this.#release();
    }
  }

  /** Puts an edit in force, unless it has mistakes. */
  async #apply(next: Blueprint): Promise<Diagnostic[]> {
    const core = this.#core;
    const { ingest, journal, pulse, blueprint: old } = core;
    const diagnostics = [...next.diagnostics];
    try {
      this.#refused = diagnostics.some(isError) ? next : undefined;
      if (this.#refused) return diagnostics;
      if (next.sqlDigest === old.sqlDigest) {
        // Only dashboards can have changed, and nothing that runs depends on them.
        Object.assign(old, { dashboards: next.dashboards, outlines: next.outlines });
        this.#revision += 1;
        return diagnostics;
      }
      await this.#sources.stop(next.project.inputs);
      await ingest.between(async () => {
        if (journal.unflushed) await journal.commit();
        diagnostics.push(...conflictsOf(core, next));
        if (!diagnostics.some(isError)) await enforce(core, next.catalog, next.definitions, next);
      });
      if (core.blueprint === next) this.#revision += 1;
      pulse.beat();
      await this.#sinks.close('outdated');
      if (this.#unwatch && !this.#closing) await this.#sinks.open(true).finally(() => this.#sources.start(false));
      return diagnostics;
    } finally {
      // Reads that began before the edit may still be planning.
      const unused = core.blueprint === next ? old : next;
      void this.#calls
        .ended()
        .then(() => this.#subscriptions.settle())
        .finally(() => unused.close());
    }
  }

  #call<T>(work: () => Promise<T>): Promise<T> {
    if (this.#closing) return Promise.reject(new FreshetError('failed', 'the project is closed'));
    return this.#calls.during(work).catch((error: unknown) => Promise.reject(asFreshetError(error)));
  }

  #upkept<T>(work: () => Promise<T>): Promise<T> {
    return this.#call(() => this.#upkeep.lane.run(work));
  }
}
