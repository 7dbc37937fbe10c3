import { randomUUID } from 'node:crypto';
import type { Connection } from '../../sql/database.ts';
import type { Change } from '../views/node.ts';

/** Past this, reading the view again is cheaper than keeping its changes. */
const maxRows = 500_000;

export const uniqueName = (prefix: string): string => `${prefix}_${randomUUID().replaceAll('-', '')}`;

/** Collects a view's changes in a TEMP table of its lane's connection, and is used in that lane only. */
export class ChangeBuffer {
  readonly #connection: () => Connection;
  readonly #table = uniqueName('changes');
  /** An edit may move the view to another lane. */
  readonly #used = new Set<Connection>();
  #wholeIn: Connection | undefined;
  #rows = 0;

  constructor(connection: () => Connection) {
    this.#connection = connection;
  }

  /** It has every change since it was last taken. */
  get whole(): boolean {
    return this.#wholeIn === this.#connection();
  }

  set whole(whole: boolean) {
    this.#wholeIn = whole ? this.#connection() : undefined;
  }

  async add(change: Change | undefined): Promise<void> {
    const whole = this.whole;
    this.whole = false;
    if (!whole || !change) return;
    const [connection, rows] = [this.#connection(), `FROM (${change.rows}) LIMIT ${maxRows}`];
    this.#used.add(connection);
    this.#rows += await (this.#rows === 0
      ? connection.fill(this.#table, rows)
      : connection.run(`INSERT INTO ${this.#table} BY NAME ${rows}`));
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
    for (const connection of this.#used) await connection.run(`DROP TABLE IF EXISTS ${this.#table}`);
  }
}
