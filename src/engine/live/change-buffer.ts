import { randomUUID } from 'node:crypto';
import type { Connection } from '../../sql/database.ts';
import type { Change } from '../views/node.ts';

/** Past this, reading the view again is cheaper than keeping its changes. */
const maxRows = 500_000;

export const uniqueName = (prefix: string): string => `${prefix}_${randomUUID().replaceAll('-', '')}`;

/** Collects a view's changes in a TEMP table of the views' connection, and is used in their lane only. */
export class ChangeBuffer {
  readonly #connection: Connection;
  readonly #table = uniqueName('changes');
  #rows = 0;
  /** It has every change since it was last taken. */
  whole = false;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  async add(change: Change | undefined): Promise<void> {
    if (!this.whole) return;
    this.whole = false;
    if (!change) return;
    const rows = `FROM (${change.rows}) LIMIT ${maxRows}`;
    this.#rows += await (this.#rows === 0
      ? this.#connection.fill(this.#table, rows)
      : this.#connection.run(`INSERT INTO ${this.#table} BY NAME ${rows}`));
    this.whole = this.#rows < maxRows;
  }

  /** A SELECT of the changes, if there are any, good until the next `add`. The buffer starts anew. */
  take(): string | undefined {
    const rows = this.whole && this.#rows > 0 ? `FROM ${this.#table}` : undefined;
    [this.#rows, this.whole] = [0, true];
    return rows;
  }

  async drop(): Promise<void> {
    [this.#rows, this.whole] = [0, false];
    await this.#connection.run(`DROP TABLE IF EXISTS ${this.#table}`);
  }
}
