import { randomBytes } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { LRUCache } from 'lru-cache';
import type { Result } from '../../api.ts';
import type { Clock } from '../../clock.ts';
import { FreshetError } from '../../error.ts';
import type { Column, Connection } from '../../sql/database.ts';
import { jsonObject } from '../../sql/json.ts';
import { literal } from '../../sql/quote.ts';
import { readParquet, writers } from '../../storage/parquet.ts';
import type { Store } from '../../storage/store.ts';
import { joinRows, maxResultRows, resultOf } from '../results.ts';

interface Held {
  /** What was read. A link serves no other read, which may need another token. */
  subject: string;
  path: string;
  columns: Column[];
  bytes: number;
}

/** How far a reader has come in a held result. */
interface Bookmark {
  held: string;
  offset: number;
}

const limits = { idleMs: 600_000, results: 1000, bytes: 2 ** 31 };

/** Results whose rows could move between two pages. Each is kept in a file, so that all its pages are of one moment. */
export class HeldPages {
  readonly #store: Store;
  readonly #results: LRUCache<string, Held>;

  constructor(store: Store, clock: Clock) {
    this.#store = store;
    this.#results = new LRUCache({
      max: limits.results,
      maxSize: limits.bytes,
      sizeCalculation: ({ bytes }) => Math.min(bytes, limits.bytes),
      ttl: limits.idleMs,
      ttlResolution: 0,
      ttlAutopurge: true,
      updateAgeOnGet: true,
      perf: clock,
      dispose: ({ path }) => store.retire(() => rm(path, { force: true })),
    });
  }

  async hold(connection: Connection, subject: string, rows: string, columns: Column[]): Promise<Bookmark> {
    const held = randomBytes(12).toString('hex');
    const path = this.#store.path('scratch', `pages-${held}.parquet`);
    const texts = `SELECT row_number() OVER () AS place, ${jsonObject(columns)} AS text FROM (FROM (${rows}) LIMIT ${maxResultRows + 1})`;
    try {
      const { file_size_bytes } = await connection.row<{ file_size_bytes: bigint }>(
        `COPY (${texts}) TO ${literal(path)} (${writers.quick}, ROW_GROUP_SIZE 20480, RETURN_STATS)`,
      );
      this.#results.set(held, { subject, path, columns, bytes: Number(file_size_bytes) });
      return { held, offset: 0 };
    } catch (error) {
      await rm(path, { force: true });
      throw error;
    }
  }

  /** The caller has a lease on the store. `link` makes the page's `next`. */
  async page(
    connection: Connection,
    subject: string,
    { held, offset }: Bookmark,
    limit: number,
    link: (next: Bookmark) => string,
  ): Promise<Result> {
    const result = this.#results.get(held);
    if (result?.subject !== subject) {
      throw new FreshetError('expired', 'the rest of this result is no longer kept', {
        hint: `Start again from the first page. Pages are kept for ${limits.idleMs / 60_000} minutes, and not through a restart.`,
      });
    }
    if (offset >= maxResultRows) {
      throw new FreshetError('too_large', `pages in this order end after ${maxResultRows} rows`, {
        hint: 'Order by the key, narrow the result, or write it to files with a lake sink.',
      });
    }
    const count = Math.min(limit, maxResultRows - offset);
    const rows = `FROM ${readParquet([result.path])} WHERE place BETWEEN ${offset + 1} AND ${offset + count + 1}`;
    const { text, more } = await joinRows(connection, rows, 'text', { limit: count });
    return resultOf(result.columns, text, more ? link({ held, offset: offset + count }) : undefined);
  }

  clear(): void {
    this.#results.clear();
  }
}
