import { randomBytes } from 'node:crypto';
import { constants } from 'node:fs';
import { mkdir, open, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { DuckDBPreparedStatement } from '@duckdb/node-api';
import type { Connection } from '../sql/database.ts';
import { writeAt } from '../write-at.ts';

const KEPT_STATEMENTS = 16;
/** More than a batch has. DuckDB works over each row group that fills, and these tables are read only once. */
const GROUP_ROWS = 1 << 20;

/**
 * A decoder's tables and its file. The tables are in a database of their own because any DDL in a database makes
 * DuckDB plan its prepared statements again on every run, and here all DDL is known.
 */
export class Scratch {
  readonly #connection: Connection;
  readonly #name = `scratch_${randomBytes(6).toString('hex')}`;
  readonly #directory: string;
  readonly #users = new Map<string, number>();
  readonly #statements = new Map<string, DuckDBPreparedStatement>();
  #tables = 0;
  #attached = false;
  #hasFile = false;

  constructor(connection: Connection, directory: string) {
    this.#connection = connection;
    this.#directory = directory;
  }

  /** Makes a table from what follows its name in CREATE TABLE. It lasts until each use is released. */
  async create(definition: string): Promise<{ table: string; rows: number }> {
    if (!this.#attached)
      await this.#connection.run(`ATTACH ':memory:' AS ${this.#name} (ROW_GROUP_SIZE ${GROUP_ROWS})`);
    this.#attached = true;
    const table = `${this.#name}.main.t${this.#tables++}`;
    const [created] = await this.#define(`CREATE TABLE ${table} ${definition}`);
    this.use(table);
    return { table, rows: Number(created?.Count ?? 0) };
  }

  use(table: string): void {
    this.#users.set(table, (this.#users.get(table) ?? 0) + 1);
  }

  async release(table: string): Promise<void> {
    const users = this.#users.get(table);
    if (users === undefined) return;
    this.#users.set(table, users - 1);
    if (users > 1) return;
    this.#users.delete(table);
    await this.#define(`DROP TABLE ${table}`);
  }

  async prepared(key: string, sql: () => string): Promise<DuckDBPreparedStatement> {
    let statement = this.#statements.get(key);
    if (statement) return statement;
    if (this.#statements.size === KEPT_STATEMENTS) this.#forgetStatements();
    statement = await this.#connection.native.prepare(sql());
    this.#statements.set(key, statement);
    return statement;
  }

  /** Overwrites the file in place, which is many times cheaper than filling new pages. */
  async write(bytes: Uint8Array): Promise<string> {
    if (!this.#hasFile) await mkdir(this.#directory, { recursive: true });
    this.#hasFile = true;
    const path = join(this.#directory, this.#name);
    const file = await open(path, constants.O_WRONLY | constants.O_CREAT, 0o600);
    try {
      await writeAt(file, bytes, 0);
      await file.truncate(bytes.length);
    } finally {
      await file.close();
    }
    return path;
  }

  async removeFile(): Promise<void> {
    if (this.#hasFile) await rm(join(this.#directory, this.#name), { force: true });
    this.#hasFile = false;
  }

  async close(): Promise<void> {
    this.#forgetStatements();
    this.#users.clear();
    await this.removeFile();
    if (this.#attached) await this.#connection.run(`DETACH ${this.#name}`);
    this.#attached = false;
  }

  #define(sql: string): Promise<{ Count?: bigint }[]> {
    this.#forgetStatements();
    return this.#connection.rows(sql);
  }

  #forgetStatements(): void {
    for (const statement of this.#statements.values()) statement.destroySync();
    this.#statements.clear();
  }
}
