// View state is a cache in one DuckDB file. It has no write-ahead log: after a crash it stands at its last
// checkpoint, and the views catch up from history.
import { rm } from 'node:fs/promises';
import type { Connection } from '../../sql/database.ts';
import { literal } from '../../sql/quote.ts';
import { fewKeys } from './table.ts';

/** Small blocks let a lookup skip more. */
const rowGroupSize = 16_384;

export class StateFile {
  readonly #connection: Connection;
  readonly #path: string;

  constructor(connection: Connection, path: string) {
    this.#connection = connection;
    this.#path = path;
  }

  /** What each view saved at the last checkpoint, by its id. A file that cannot be read is replaced. */
  async attach(): Promise<Map<string, string>> {
    await this.#connection.run(`
      SET checkpoint_threshold = '1000TB'; PRAGMA disable_checkpoint_on_shutdown;
      SET GLOBAL dynamic_or_filter_threshold = ${fewKeys};
      SET disabled_compression_methods = 'fsst,dict_fsst,dictionary,zstd,alp,alprd,roaring,chimp,patas'`);
    try {
      return await this.#attach();
    } catch {
      return this.wipe();
    }
  }

  /** No reader may be open. */
  async wipe(): Promise<Map<string, string>> {
    await this.#connection.run('DETACH DATABASE IF EXISTS state');
    await rm(this.#path, { force: true });
    return this.#attach();
  }

  /** No reader may be open. Tables of views that are not in `saved` are dropped. */
  async checkpoint(saved: Map<string, string>): Promise<void> {
    await this.dropOthers([...saved.keys()]);
    for (const entry of saved) await this.#connection.run('INSERT INTO state.saved VALUES ($1, $2)', entry);
    try {
      await this.#connection.run('CHECKPOINT state');
    } finally {
      await this.#forget();
    }
  }

  async dropOthers(ids: string[]): Promise<void> {
    const tables = await this.#connection.rows<{ name: string }>(
      `SELECT table_name AS name FROM duckdb_tables() WHERE database_name = 'state' AND table_name <> 'saved'`,
    );
    for (const { name } of tables) {
      if (!ids.some((id) => name.startsWith(`v${id}_`))) await this.#connection.run(`DROP TABLE state.${name}`);
    }
  }

  async #attach(): Promise<Map<string, string>> {
    await this.#connection.run(`
      ATTACH ${literal(this.#path)} AS state (ROW_GROUP_SIZE ${rowGroupSize}, RECOVERY_MODE 'no_wal_writes');
      CREATE TABLE IF NOT EXISTS state.saved (id VARCHAR, json VARCHAR)`);
    const rows = await this.#connection.rows<{ id: string; json: string }>('FROM state.saved');
    await this.#forget();
    return new Map(rows.map(({ id, json }) => [id, json]));
  }

  /** Should DuckDB ever make a checkpoint of its own, in mid-refresh, that one names no view. */
  async #forget(): Promise<void> {
    await this.#connection.run('DELETE FROM state.saved');
  }
}
