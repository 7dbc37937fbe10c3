// The log messages that every case carries, and what the pipeline must make of them.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { literal, unglobbed } from '../../src/sql/quote.ts';
import { cached, withDuckDB } from '../harness.ts';
import { below } from '../random.ts';

export interface Events {
  /** JSON lines. */
  file: string;
  count: number;
}

const start = Date.UTC(2026, 0, 1) / 1000;
const perSecond = 20_000;

/** With `prefix`, the additional fields are spelt as GELF has them. */
export async function seededEvents(count: number, prefix = ''): Promise<Events> {
  const select = `
    SELECT '1.1' AS version, 'web-' || ${below(50, 'id', 'host')} AS host,
      'GET /products/' || ${below(100_000, 'id', 'path')} || ' was answered from the cache' AS short_message,
      (${start} + id / ${perSecond})::DECIMAL(13, 3) AS timestamp, ${below(8, 'id', 'level')} AS level,
      id AS ${prefix}id, md5(id::VARCHAR)::UUID AS ${prefix}request, ${below(2000, 'id', 'took')} AS ${prefix}took
    FROM range(${count}) AS numbers(id) ORDER BY id`;
  const directory = await cached(`messages${prefix}-${count}`, (partial) =>
    withDuckDB((duckdb) => duckdb.run(`COPY (${select}) TO ${literal(join(partial, 'events.jsonl'))}`)),
  );
  return { file: join(directory, 'events.jsonl'), count };
}

/** The events in parts of `size` lines, each line with its newline. */
export async function partsOf({ file }: Events, size: number): Promise<Buffer[]> {
  const bytes = await readFile(file);
  const parts: Buffer[] = [];
  for (let from = 0, end = 0; from < bytes.length; from = end) {
    for (let lines = 0; lines < size && end < bytes.length; lines++) end = bytes.indexOf(10, end) + 1;
    parts.push(bytes.subarray(from, end));
  }
  return parts;
}

export function stream(options?: string): string {
  return `
    CREATE STREAM events (
      id BIGINT, host VARCHAR, short_message VARCHAR, level INTEGER, request VARCHAR, took INTEGER,
      timestamp TIMESTAMPTZ, WATERMARK FOR timestamp AS timestamp - INTERVAL 5 SECOND
    ) ${options ? `WITH (${options})` : ''};`;
}

const totals = `host, count(*) AS events, sum(id)::BIGINT AS ids, max(took) AS slowest, min(level) AS level,
  max(request) AS request, max(short_message) AS message`;

/** A view in which a lost, repeated or garbled event shows. */
export const view = `
  CREATE VIEW per_host AS SELECT epoch(window_start)::BIGINT AS start, ${totals}
  FROM TUMBLE(events, timestamp, INTERVAL 10 SECOND) GROUP BY window_start, host;`;

export function jsonRows(file: string): string {
  return `read_json(${literal(unglobbed(file))})`;
}

/** A SELECT of the stream's columns, with `timestamp` in milliseconds. */
export function expectedEvents({ file }: Events): string {
  return `SELECT id, host, short_message, level, request::VARCHAR AS request, took, round(timestamp * 1000)::BIGINT AS timestamp
    FROM ${jsonRows(file)}`;
}

export function expectedView(events: Events): string {
  return `SELECT timestamp // 10000 * 10 AS start, ${totals} FROM (${expectedEvents(events)}) GROUP BY ALL`;
}
