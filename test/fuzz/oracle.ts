// The batch answer, from plain DuckDB. It shares no code with the engine.
import { type DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import { type Input, inputs, type Row } from './inputs.ts';
import { upstream, type View } from './views.ts';

export class Oracle {
  readonly #instance: DuckDBInstance;
  readonly #connection: DuckDBConnection;
  #arrived = 0;

  private constructor(instance: DuckDBInstance, connection: DuckDBConnection) {
    this.#instance = instance;
    this.#connection = connection;
  }

  static async open(zone: string): Promise<Oracle> {
    const instance = await DuckDBInstance.create(':memory:', { threads: '1' });
    const connection = await instance.connect();
    const tables = inputs.map(
      ({ name, columns }) =>
        `CREATE TABLE ${name}_rows (${columns}, seq BIGINT); CREATE VIEW ${name} AS SELECT * EXCLUDE (seq) FROM ${name}_rows`,
    );
    await connection.run(`SET TimeZone = '${zone}'; ${tables.join('; ')}`);
    return new Oracle(instance, connection);
  }

  async push(name: string, rows: Row[]): Promise<void> {
    const { winner } = inputs.find((input) => input.name === name) as Input;
    const numbered = JSON.stringify(rows.map((row) => ({ ...row, seq: this.#arrived++ })));
    const shape =
      '[{"k": "BIGINT", "g": "VARCHAR", "x": "INTEGER", "ts": "TIMESTAMPTZ", "tags": "INTEGER[]", "seq": "BIGINT"}]';
    await this.#rows(`INSERT INTO ${name}_rows SELECT unnest(from_json_strict($1, '${shape}'), max_depth := 2)`, [
      numbered,
    ]);
    if (!winner) return;
    await this.delete(name, `seq NOT IN (SELECT first(seq ORDER BY ${winner}) FROM ${name}_rows GROUP BY k)`);
  }

  async delete(name: string, where: string): Promise<void> {
    await this.#rows(`DELETE FROM ${name}_rows WHERE ${where}`);
  }

  /** Runs a SELECT that reads the views with these names. */
  query(sql: string, views: View[], names: string[]) {
    const definitions = upstream(views, names).map(({ name, oracle }) => `${name} AS MATERIALIZED (${oracle})`);
    return this.#rows(`WITH ${definitions.join(', ')} ${sql}`);
  }

  close(): void {
    this.#connection.closeSync();
    this.#instance.closeSync();
  }

  async #rows(sql: string, parameters?: string[]) {
    const result = await this.#connection.run(sql, parameters);
    return result.getRowObjectsJS().finally(() => result.closeSync());
  }
}
