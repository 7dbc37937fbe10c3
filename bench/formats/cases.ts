// The same seeded requests in every format, each with the stream that reads it.
import { join } from 'node:path';
import { literal, unglobbed } from '../../src/sql/quote.ts';
import { cached, withDuckDB } from '../harness.ts';
import { below, uniform } from '../random.ts';

export interface Case {
  name: string;
  file: string;
  format: string;
  columns: string;
  /** The rows that the stream must hold, as a SELECT over `requests`. */
  expected: string;
  /** The lines that must be rejects, as a condition on `requests`. */
  rejected?: string;
  /** How plain DuckDB reads the file, if it can. */
  plain?(path: string): string;
}

const types = { id: 'BIGINT', ip: 'VARCHAR', path: 'VARCHAR', status: 'INTEGER', seconds: 'DOUBLE', ts: 'TIMESTAMPTZ' };
const columns = Object.entries(types)
  .map(([name, type]) => `${name} ${type}`)
  .join(', ');
const typed = `columns = ${JSON.stringify(types).replaceAll('"', "'")}`;
const expected = `SELECT ${Object.keys(types).join(', ')} FROM requests`;
const common = { columns, expected };

const iso = "strftime(ts::TIMESTAMP, '%Y-%m-%dT%H:%M:%SZ')";
const json = (status: string): string =>
  `json_object('id', id, 'ip', ip, 'path', path, 'status', ${status}, 'seconds', seconds, 'ts', ${iso})::VARCHAR`;
const accessLine = `ip || ' - - [' || strftime(ts::TIMESTAMP, '%d/%b/%Y:%H:%M:%S') || ' +0000] "GET ' || path || ' HTTP/1.1" '
  || status || ' ' || id % 50000 || ' "https://example.com/" "' || agent || '"'`;

const lines: Record<string, string> = {
  'clean.jsonl': json('status'),
  'dirty.jsonl': `CASE flaw WHEN 0 THEN left(${json('status')}, 40) WHEN 1 THEN ${json('1.7')} WHEN 2 THEN ${json("'none'")} ELSE ${json('status')} END`,
  'access.log': accessLine,
  'requests.logfmt': `format('ts={} id={} ip={} path={} status={} seconds={} agent="{}"', ${iso}, id, ip, path, status, seconds, agent)`,
};

export const cases: Case[] = [
  { ...common, name: 'json', file: 'clean.jsonl', format: 'json', plain: (path) => `read_ndjson(${path}, ${typed})` },
  {
    ...common,
    name: 'json-dirty',
    file: 'dirty.jsonl',
    format: 'json',
    expected: `${expected} WHERE flaw > 2`,
    rejected: 'flaw <= 2',
  },
  {
    ...common,
    name: 'csv',
    file: 'requests.csv',
    format: 'csv',
    plain: (path) => `read_csv(${path}, header = true, auto_detect = false, ${typed})`,
  },
  { ...common, name: 'parquet', file: 'requests.parquet', format: 'parquet', plain: (path) => `read_parquet(${path})` },
  {
    name: 'access_log',
    file: 'access.log',
    format: 'access_log',
    columns:
      'ip VARCHAR, ts TIMESTAMPTZ, method VARCHAR, path VARCHAR, status INTEGER, bytes BIGINT, user_agent VARCHAR',
    expected: "SELECT ip, ts, 'GET' AS method, path, status, id % 50000 AS bytes, agent AS user_agent FROM requests",
  },
  { ...common, name: 'logfmt', file: 'requests.logfmt', format: 'logfmt' },
  {
    name: 'text',
    file: 'access.log',
    format: 'text',
    columns: 'line VARCHAR',
    expected: `SELECT ${accessLine} AS line FROM requests`,
  },
];

/** A SELECT over the requests in a folder of `files`. */
export function overRequests(directory: string, select: string): string {
  return `WITH requests AS (FROM read_parquet(${literal(unglobbed(join(directory, 'truth.parquet')))})) ${select}`;
}

/** The folder with the file of each case. One line in a hundred of the dirty file is bad, in one of three ways. */
export function files(rows: number): Promise<string> {
  return cached(`formats-${rows}`, (directory) =>
    withDuckDB(async (duckdb) => {
      await duckdb.run(`CREATE TABLE requests AS SELECT i AS id,
        '10.0.' || ${below(256, 'i', 'network')} || '.' || ${below(256, 'i', 'host')} AS ip,
        '/articles/' || ${below(50_000, 'i', 'path')} AS path,
        [200, 200, 200, 304, 404][1 + ${below(5, 'i', 'status')}] AS status,
        round(${uniform('i', 'seconds')}, 4) AS seconds,
        to_timestamp(1767225600 + i // 1000) AS ts,
        'Mozilla/5.0 (X11; Linux x86_64) Gecko/20100101 Firefox/' || (100 + ${below(30, 'i', 'agent')}) AS agent,
        ${below(300, 'i', 'flaw')} AS flaw
        FROM range(${rows}) AS numbers(i)`);
      const write = (select: string, file: string, options: string): Promise<number> =>
        duckdb.run(`COPY (${select}) TO ${literal(join(directory, file))} (${options})`);
      await write('FROM requests', 'truth.parquet', 'FORMAT parquet');
      await write(expected, 'requests.parquet', 'FORMAT parquet');
      await write(`SELECT * REPLACE (${iso} AS ts) FROM (${expected})`, 'requests.csv', 'FORMAT csv');
      for (const [file, line] of Object.entries(lines)) {
        await write(`SELECT ${line} FROM requests`, file, "FORMAT csv, HEADER false, QUOTE '', DELIMITER '\t'");
      }
    }),
  );
}
