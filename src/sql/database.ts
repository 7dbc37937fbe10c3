import {
  type DuckDBConnection,
  DuckDBInstance,
  type DuckDBMaterializedResult,
  type DuckDBPreparedStatement,
  type DuckDBValue,
} from '@duckdb/node-api';
import { Lane } from '../lane.ts';
import { literal } from './quote.ts';

export interface Column {
  name: string;
  /** DuckDB's name for the type, such as `TIMESTAMP WITH TIME ZONE`. */
  type: string;
}

export interface DatabaseOptions {
  timeZone?: string;
  /** Where state larger than `memoryLimit` goes. Without it, nothing is written to disk. */
  spillDirectory?: string;
  memoryLimit?: string;
}

/** An in-memory DuckDB instance. */
export class Database {
  readonly #instance: DuckDBInstance;

  private constructor(instance: DuckDBInstance) {
    this.#instance = instance;
  }

  static async open(options: DatabaseOptions = {}): Promise<Database> {
    const instance = await DuckDBInstance.create(':memory:', {
      autoinstall_known_extensions: 'false',
      temp_directory: options.spillDirectory ?? '',
      // Files are replaced under the same name, and the operating system caches them already.
      enable_external_file_cache: 'false',
      // Freed pages then wait a little before they go back to the system, and the next batch uses them again.
      allocator_background_threads: 'true',
      ...(options.memoryLimit ? { memory_limit: options.memoryLimit } : {}),
    });
    const database = new Database(instance);
    const connection = await database.connect();
    try {
      await connection.run(
        `SET GLOBAL TimeZone = ${literal(options.timeZone ?? 'UTC')}; SET GLOBAL Calendar = 'gregorian'`,
      );
    } finally {
      connection.close();
    }
    return database;
  }

  async connect(): Promise<Connection> {
    return new Connection(await this.#instance.connect());
  }

  close(): void {
    this.#instance.closeSync();
  }
}

type Parameters = DuckDBValue[] | Record<string, DuckDBValue>;

/** Runs one statement at a time, and frees each result at once. */
export class Connection {
  readonly native: DuckDBConnection;
  readonly #lane = new Lane();
  readonly #prepared = new Map<string, DuckDBPreparedStatement>();

  constructor(native: DuckDBConnection) {
    this.native = native;
  }

  /** Runs a statement and gives the number of rows that it wrote. */
  run(sql: string, parameters?: Parameters): Promise<number> {
    return this.#execute(sql, parameters, (result) => result.rowsChanged);
  }

  /** A small result as JavaScript values: BIGINT is `bigint`, times are `Date`, BLOB is `Uint8Array`. */
  rows<Row>(sql: string, parameters?: Parameters): Promise<Row[]> {
    return this.#execute(sql, parameters, (result) => result.getRowObjectsJS() as Promise<Row[]>);
  }

  /** The row of a statement that always gives one. */
  async row<Row>(sql: string, parameters?: Parameters): Promise<Row> {
    return (await this.rows<Row>(sql, parameters))[0] as Row;
  }

  /** The value of an expression over the text `$1`. It is planned once, for as long as the connection lasts. */
  apply(expression: string, text: string): Promise<string> {
    return this.#lane.run(async () => {
      const statement = this.#prepared.get(expression) ?? (await this.native.prepare(`SELECT ${expression}`));
      this.#prepared.set(expression, statement);
      statement.bindVarchar(1, text);
      const result = await statement.run();
      try {
        return result.getChunk(0).getRows()[0]?.[0] as string;
      } finally {
        result.closeSync();
      }
    });
  }

  /** Puts the rows of a SELECT in a TEMP table, in place of any that it had, and counts them. */
  async fill(table: string, select: string): Promise<number> {
    const [created] = await this.rows<{ Count: bigint }>(`CREATE OR REPLACE TEMP TABLE ${table} AS ${select}`);
    return Number(created?.Count);
  }

  /** Frees a TEMP table, unless it is too small to be worth a statement. */
  async release(table: string, rows: number): Promise<void> {
    if (rows > 4096) await this.run(`DROP TABLE ${table}`);
  }

  /** Binds a SELECT without running it. */
  async describe(select: string): Promise<Column[]> {
    const rows = await this.rows<{ column_name: string; column_type: string }>(`DESCRIBE ${select}`);
    return rows.map((row) => ({ name: row.column_name, type: row.column_type }));
  }

  close(): void {
    for (const statement of this.#prepared.values()) statement.destroySync();
    this.#prepared.clear();
    this.native.closeSync();
  }

  #execute<T>(
    sql: string,
    parameters: Parameters | undefined,
    read: (result: DuckDBMaterializedResult) => T | Promise<T>,
  ): Promise<T> {
    return this.#lane.run(async () => {
      const result = await this.native.run(sql, parameters);
      try {
        return await read(result);
      } finally {
        result.closeSync();
      }
    });
  }
}
