import type { LiveEvent } from '../api.ts';
import type { Column } from '../sql/database.ts';
import type { Row } from './format.ts';

/** Keeps a copy of a relation from its live events, as a client would. */
export class Subscriber {
  readonly parameters: Record<string, string> | undefined;
  columns: Column[] = [];
  /** The last error, until a snapshot follows it. */
  error: string | undefined;
  #key: string[] = [];
  #rows = new Map<string, Row>();
  #checked = new Map<string, Row>();

  constructor(parameters: Record<string, string> | undefined) {
    this.parameters = parameters;
  }

  receive({ event, json }: LiveEvent): void {
    if (event === 'error') {
      this.error = json;
      return;
    }
    const data: { columns: Column[]; key: string[]; rows?: Row[]; upsert?: Row[]; remove?: Row[] } = JSON.parse(json);
    if (event === 'snapshot') {
      this.columns = data.columns;
      this.error = undefined;
      this.#key = data.key;
      this.#rows = new Map();
    }
    for (const key of data.remove ?? []) this.#rows.delete(this.#idOf(key));
    for (const row of data.rows ?? data.upsert ?? []) this.#rows.set(this.#idOf(row), row);
  }

  /**
   * What the events since the last call add up to, so that a test does not depend on how they were paced. A removal
   * is the row as it last was.
   */
  takeChanges(): { upsert: Row[]; remove: Row[] } {
    const [before, after] = [this.#checked, new Map(this.#rows)];
    this.#checked = after;
    return {
      upsert: [...after]
        .filter(([id, row]) => JSON.stringify(before.get(id)) !== JSON.stringify(row))
        .map(([, row]) => row),
      remove: [...before].filter(([id]) => !after.has(id)).map(([, row]) => row),
    };
  }

  #idOf(row: Row): string {
    return JSON.stringify(this.#key.map((name) => row[name]));
  }
}
