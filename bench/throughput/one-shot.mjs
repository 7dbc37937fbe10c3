// Runs its argument in DuckDB and prints the milliseconds. Plain JavaScript, so that no compiler adds to its memory.
import { DuckDBConnection } from '@duckdb/node-api';

const connection = await DuckDBConnection.create();
const started = performance.now();
await connection.run(process.argv[2]);
console.log(String(performance.now() - started));
