import { Lane } from '../../lane.ts';
import type { Connection, Database } from '../../sql/database.ts';
import { Leases } from '../../storage/leases.ts';

/** Each running query holds one of Node's worker threads, and steps and syncs need some too. */
const maxRunning = 4;
/** Most of these only wait for a view's lane, and must not hold up the reads of other views. */
const maxConnections = 64;

export class Readers {
  readonly #database: Database;
  readonly #idle: Connection[] = [];
  readonly #lent = new Leases();
  readonly #connections = new Lane(maxConnections);
  readonly #running = new Lane(maxRunning);

  constructor(database: Database) {
    this.#database = database;
  }

  lend<T>(use: (connection: Connection) => Promise<T>): Promise<T> {
    return this.#lent.during(() =>
      this.#connections.run(async () => {
        const connection = this.#idle.pop() ?? (await this.#database.connect());
        return use(connection).finally(() => this.#idle.push(connection));
      }),
    );
  }

  run<T>(query: () => Promise<T>): Promise<T> {
    return this.#running.run(query);
  }

  async close(): Promise<void> {
    await this.#lent.ended();
    for (const connection of this.#idle.splice(0)) connection.close();
  }
}
