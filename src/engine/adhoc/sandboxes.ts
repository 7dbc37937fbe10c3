import { FreshetError } from '../../error.ts';
import type { RelationPlan } from '../../plan/catalog.ts';
import type { Blueprint } from '../blueprint.ts';
import type { Outline } from './protocol.ts';
import { Sandbox } from './sandbox.ts';

const idleMs = 30_000;

/** Starts sandboxes as they are needed, and keeps them for a while, since starting one takes longer than most queries. */
export class Sandboxes {
  readonly #idle = new Map<Sandbox, { blueprint: Blueprint; timer: NodeJS.Timeout }>();

  async lend<T>(blueprint: Blueprint, signal: AbortSignal, use: (sandbox: Sandbox) => Promise<T>): Promise<T> {
    const sandbox = this.#warm(blueprint) ?? (await start(blueprint, signal));
    try {
      return await use(sandbox);
    } finally {
      if (sandbox.usable) this.#keep(sandbox, blueprint);
      else await sandbox.end();
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#idle.keys()].map((sandbox) => this.#take(sandbox).end()));
  }

  /** The one that was used last, so that the others can run out. */
  #warm(blueprint: Blueprint): Sandbox | undefined {
    for (const [sandbox, kept] of [...this.#idle].reverse()) {
      this.#take(sandbox);
      if (sandbox.usable && kept.blueprint === blueprint) return sandbox;
      void sandbox.end();
    }
    return undefined;
  }

  #keep(sandbox: Sandbox, blueprint: Blueprint): void {
    sandbox.busy = false;
    this.#idle.set(sandbox, { blueprint, timer: setTimeout(() => this.#take(sandbox).end(), idleMs).unref() });
  }

  #take(sandbox: Sandbox): Sandbox {
    clearTimeout(this.#idle.get(sandbox)?.timer);
    this.#idle.delete(sandbox);
    sandbox.busy = true;
    return sandbox;
  }
}

async function start(blueprint: Blueprint, signal: AbortSignal): Promise<Sandbox> {
  const sandbox = new Sandbox();
  const died = (how: string): Error => new FreshetError('failed', `the process for ad-hoc SQL did not start (${how})`);
  try {
    await sandbox.ask('open', outlineOf(blueprint), signal, died);
    return sandbox;
  } catch (error) {
    await sandbox.end();
    throw error;
  }
}

function outlineOf({ definitions: { timeZone, macros }, catalog, queries }: Blueprint): Outline {
  // Stages hold functions, which cannot be sent.
  const plain = (plan: RelationPlan): RelationPlan => (plan.kind === 'view' ? { ...plan, stages: [] } : plan);
  return { timeZone, macros, queries, catalog: new Map([...catalog].map(([id, plan]) => [id, plain(plan)])) };
}
