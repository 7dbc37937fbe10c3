import type { Position } from '../../../src/error.ts';
import type { Column } from '../../../src/sql/database.ts';
import type { Failure, Row } from '../live/connection.ts';
import { Store } from '../live/store.ts';

export const rowLimits = { usual: 10_000, most: 100_000 };

export interface Answer {
  columns: Column[];
  rows: Row[];
  truncated?: boolean;
}

type Mistake = Failure & { position?: Position };

/** `number` counts the runs. */
export type Outcome = { sql: string; number: number; ms: number } & (
  | { kind: 'answer'; answer: Answer }
  | { kind: 'mistake'; mistake: Mistake }
  | { kind: 'cancelled' }
);

export interface Runs {
  running: boolean;
  /** Of the last query that has ended. */
  outcome?: Outcome;
}

/** Runs one query at a time. To hang up is to stop it on the server. */
export class Runner extends Store<Runs> {
  #current: AbortController | undefined;

  constructor() {
    super({ running: false });
  }

  async run(sql: string, limit = rowLimits.usual): Promise<void> {
    this.cancel();
    const current = new AbortController();
    this.#current = current;
    this.set({ ...this.get(), running: true });
    const began = performance.now();
    const reply = await post(sql, limit, current.signal);
    if (this.#current !== current) return;
    const ending = current.signal.aborted ? { kind: 'cancelled' as const } : reply;
    const number = (this.get().outcome?.number ?? 0) + 1;
    this.set({ running: false, outcome: { sql, number, ms: performance.now() - began, ...ending } });
  }

  cancel(): void {
    this.#current?.abort();
  }
}

async function post(
  sql: string,
  limit: number,
  signal: AbortSignal,
): Promise<{ kind: 'answer'; answer: Answer } | { kind: 'mistake'; mistake: Mistake }> {
  try {
    const response = await fetch('api/v1/sql', {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ sql, limit }),
      signal,
    });
    if (response.ok) return { kind: 'answer', answer: await response.json() };
    // A proxy's refusal is no problem document.
    const { detail, hint, position } = await response.json().catch(() => ({}));
    const message = detail ?? `the server answered with status ${response.status}`;
    return { kind: 'mistake', mistake: { message, hint, position } };
  } catch {
    return {
      kind: 'mistake',
      mistake: { message: 'the server did not answer', hint: 'Run it again once it is back.' },
    };
  }
}
