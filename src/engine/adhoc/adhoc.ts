// Users' SQL can ignore DuckDB's limits and crash it, so this process never parses, binds or runs any.
// A sandbox plans the query and tells what it needs; that is put in files; the sandbox runs the query over them.
import { randomUUID } from 'node:crypto';
import { rm, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import type { QueryOptions, QueryResult } from '../../api.ts';
import { FreshetError } from '../../error.ts';
import { Leases } from '../../storage/leases.ts';
import type { Blueprint } from '../blueprint.ts';
import { type Core, momentOf } from '../core.ts';
import { resultOf } from '../results.ts';
import { Gate } from './gate.ts';
import { limitsOf, outOfMemory, outOfTime } from './limits.ts';
import type { Order, Rows } from './protocol.ts';
import type { Sandbox } from './sandbox.ts';
import { Sandboxes } from './sandboxes.ts';
import { gatherSources } from './sources.ts';

export class AdHoc {
  readonly #core: Core;
  readonly #sandboxes = new Sandboxes();
  /** Apart, so that long batch queries cannot shut the console out. */
  readonly #gates = { interactive: new Gate(2, 8), batch: new Gate(2, Infinity) };
  readonly #running = new Set<AbortController>();
  readonly #queries = new Leases();
  readonly #pauses = new Leases();
  #closed: FreshetError | undefined;

  constructor(core: Core) {
    this.#core = core;
  }

  async query(sql: string, options: QueryOptions): Promise<QueryResult> {
    const { limit, signal, interactive } = options;
    if (limit !== undefined && !(Number.isSafeInteger(limit) && limit > 0))
      throw new FreshetError('invalid', 'the limit must be a positive whole number');
    const stop = new AbortController();
    const cancel = (): void => stop.abort(new FreshetError('failed', 'the query was cancelled'));
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    try {
      while (!this.#pauses.idle) await this.#pauses.ended();
      if (this.#closed) throw this.#closed;
      this.#running.add(stop);
      const { columns, text, truncated } = await this.#queries.during(() =>
        this.#gates[interactive ? 'interactive' : 'batch'].pass(stop.signal, () => {
          const { blueprint } = this.#core;
          return this.#sandboxes.lend(blueprint, stop.signal, (sandbox) =>
            this.#answer(sandbox, blueprint, sql, options, stop),
          );
        }),
      );
      return Object.assign(resultOf(columns, text), { truncated });
    } finally {
      this.#running.delete(stop);
      signal?.removeEventListener('abort', cancel);
    }
  }

  /** Stops the queries and holds new ones back during `work`, which must not wait for their leases on history. */
  without<T>(work: () => Promise<T>): Promise<T> {
    const hint = 'Run it again.';
    return this.#pauses.during(async () => {
      await this.#stop(new FreshetError('busy', 'the query was stopped, since rows are being deleted', { hint }));
      return work();
    });
  }

  async close(): Promise<void> {
    this.#closed = new FreshetError('failed', 'the project is closing');
    await this.#stop(this.#closed);
    await this.#sandboxes.close();
  }

  async #stop(reason: FreshetError): Promise<void> {
    for (const stop of this.#running) stop.abort(reason);
    await this.#queries.ended();
  }

  async #answer(
    sandbox: Sandbox,
    { catalog }: Blueprint,
    sql: string,
    options: QueryOptions,
    stop: AbortController,
  ): Promise<Rows> {
    const { parameters = {}, limit, interactive } = options;
    const { store } = this.#core.journal;
    const { signal } = stop;
    const limits = limitsOf(options);
    // The sandbox kills itself at its memory limit, as the system would if it ran out.
    const died = (how: string): Error => (how === 'SIGKILL' ? outOfMemory(limits) : crashed(how));
    const { now, watermarkOf } = momentOf(this.#core);
    const watermarks = new Map([...catalog].map(([id, plan]) => [id, watermarkOf(plan)]));
    const folder = store.path('scratch', `sql-${randomUUID()}`);
    // Not the project's clock, which tests move: the limit is on real time.
    const timer = setTimeout(() => stop.abort(outOfTime(limits)), limits.ms);
    const release = store.leases.take();
    try {
      const needs = await sandbox.ask('plan', { sql, parameters, now, watermarks, limits }, signal, died);
      const sources = await gatherSources(this.#core, catalog, needs, folder, signal);
      const spill = interactive ? undefined : await spillIn(folder);
      return await sandbox.ask('run', { ...sources, limit, spill }, signal, died);
    } finally {
      clearTimeout(timer);
      if (!sandbox.usable) await sandbox.end();
      await rm(folder, { recursive: true, force: true }).finally(release);
    }
  }
}

/** Two queries at once leave the pipeline half of the free disk. */
async function spillIn(folder: string): Promise<Order['spill']> {
  const { bavail, bsize } = await statfs(folder);
  return { directory: join(folder, 'spill'), bytes: Math.floor((bavail * bsize) / 4) };
}

function crashed(how: string): FreshetError {
  return new FreshetError('invalid', `the query crashed DuckDB (${how})`, {
    hint: 'It ran apart from the pipeline, which goes on. A value that is nested very deeply can do this.',
  });
}
