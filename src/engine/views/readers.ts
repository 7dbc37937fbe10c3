import type { Connection, Database } from '../../sql/database.ts';

/** Each running query holds one of Node's worker threads, and steps and syncs need some too. */
const maxReaders = 4;

export class Readers {
  readonly #database: Database;
  readonly #idle: Connection[] = [];
  readonly #waiting: (() => void)[] = [];
  #busy = 0;

  constructor(database: Database) {
    this.#database = database;
  }

  async lend<T>(use: (connection: Connection) => Promise<T>): Promise<T> {
    while (this.#busy >= maxReaders) await this.#freed();
    this.#busy += 1;
    let connection: Connection | undefined;
    try {
      connection = this.#idle.pop() ?? (await this.#database.connect());
      return await use(connection);
    } finally {
      if (connection) this.#idle.push(connection);
      this.#busy -= 1;
      for (const wake of this.#waiting.splice(0)) wake();
    }
  }

  async close(): Promise<void> {
    while (this.#busy > 0) await this.#freed();
    for (const connection of this.#idle.splice(0)) connection.close();
  }

  #freed(): Promise<void> {
    return new Promise((resolve) => this.#waiting.push(resolve));
  }
}
