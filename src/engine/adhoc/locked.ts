import { type Connection, Database } from '../../sql/database.ts';
import { builtinMacros } from '../../sql/functions.ts';
import { literal, literalList, unglobbed } from '../../sql/quote.ts';
import type { Order, Outline } from './protocol.ts';

/** DuckDB's own limit ends a query without ending the process, but counts only a part of what it uses. */
const countedShare = 0.6;

/** A DuckDB with the project's macros. Once locked, it opens no other files, and no setting can change. */
export class LockedDatabase {
  readonly connection: Connection;
  readonly #database: Database;

  private constructor(database: Database, connection: Connection) {
    this.#database = database;
    this.connection = connection;
  }

  static async open({ timeZone, macros }: Outline): Promise<LockedDatabase> {
    const database = await Database.open({ timeZone });
    const connection = await database.connect();
    // Errors as JSON hold their position, and no excerpt of the statement with its paths.
    const settings = ['SET autoload_known_extensions = false', 'SET errors_as_json = true'];
    await connection.run([...settings, ...builtinMacros, ...macros].join('\n;'));
    return new LockedDatabase(database, connection);
  }

  async lock(reach: { files: string[]; spill?: Order['spill']; memoryBytes?: number }): Promise<void> {
    const { files, spill, memoryBytes } = reach;
    const settings = [
      files.length > 0 && `allowed_paths = ${literalList([...new Set([...files, ...files.map(unglobbed)])])}`,
      memoryBytes && `memory_limit = '${Math.round(memoryBytes * countedShare)}B'`,
      spill && `temp_directory = ${literal(spill.directory)}`,
      spill && `max_temp_directory_size = '${spill.bytes}B'`,
      'enable_external_access = false',
      'lock_configuration = true',
    ];
    await this.connection.run(settings.flatMap((setting) => (setting ? `SET ${setting};` : [])).join('\n'));
  }

  close(): void {
    this.connection.close();
    this.#database.close();
  }
}
