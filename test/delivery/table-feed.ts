import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { systemClock } from '../../src/clock.ts';
import { sinkConnectors } from '../../src/connectors/sinks.ts';
import { everything, hull, through, within } from '../../src/delivery/range.ts';
import { openSink } from '../../src/delivery/sink.ts';
import { Database } from '../../src/sql/database.ts';
import { literalList } from '../../src/sql/quote.ts';
import { readParquet } from '../../src/storage/parquet.ts';

export const signal = new AbortController().signal;

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'freshet-sinks-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function filesUnder(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
}

export function lakeFiles(folder) {
  return filesUnder(folder).filter((path) => path.endsWith('.parquet'));
}

/** A Feed over a plain table `t`, which has the feed's columns, then `_id` and `_at`. */
export class TableFeed {
  fingerprint = 'first';
  expires = false;
  closedThrough = Infinity;
  expiredThrough = -Infinity;
  warnings = [];
  refused = [];
  /** The ranges that the sink has asked for. */
  asked = [];
  #touched = everything;
  #changed;

  static async create(definition, { axis = 'none', key = ['_id'], ...rest } = {}) {
    const database = await Database.open();
    const feed = Object.assign(new TableFeed(), { axis, key, folder: scratchFolder(), ...rest });
    feed.sql = await database.connect();
    feed.lent = await database.connect();
    onTestFinished(() => {
      feed.sql.close();
      feed.lent.close();
      database.close();
    });
    await feed.edit(`CREATE TABLE t (${definition}, _id VARCHAR, _at BIGINT)`);
    return feed;
  }

  async open(connector, options, spec = {}) {
    this.#touched = everything;
    this.#changed = undefined;
    const sink = await openSink({
      name: 'out',
      spec: { connector, options: sinkConnectors[connector].options.parse(options), ...spec },
      feed: this,
      projectDirectory: this.folder,
      stateDirectory: join(this.folder, 'state'),
      clock: systemClock,
      log: { warn: (message) => this.warnings.push(message) },
      redact: (text) => text.replaceAll('hunter2', '***'),
      delivered() {},
      refused: async (rows) => void this.refused.push(...rows),
    });
    onTestFinished(() => sink.close());
    return sink;
  }

  /** Runs an INSERT, UPDATE or DELETE that leaves each row's `_at` alone. */
  async change(statement) {
    for (const { _id, _at } of await this.sql.rows(`${statement} RETURNING _id, _at::DOUBLE AS _at`)) {
      this.#touched = hull(this.#touched, { from: _at, to: _at });
      this.#changed?.push(_id);
    }
  }

  /** Changes the past, as an edit or an erasure does. */
  async edit(statement) {
    await this.sql.run(statement);
    this.columns = await this.sql.describe('SELECT * EXCLUDE (_id, _at) FROM t');
    this.fingerprint += '+';
    this.#touched = everything;
    this.#changed = undefined;
  }

  async expireThrough(at) {
    await this.sql.run(`DELETE FROM t WHERE ${within(through(at))}`);
    this.expiredThrough = Math.max(this.expiredThrough, at);
  }

  async take(read) {
    const ids = (list) => `SELECT unnest(${literalList(list)}::VARCHAR[]) AS _id`;
    await this.lent.run('BEGIN');
    try {
      const result = await read({
        connection: this.lent,
        rows: (range = everything) => {
          this.asked.push(range);
          return `SELECT * FROM t WHERE ${within(range)}`;
        },
        touched: this.#touched,
        changedIds: this.#changed && ids(this.#changed),
        closedThrough: this.closedThrough,
        expiredThrough: this.expiredThrough,
      });
      await this.lent.run('COMMIT');
      this.#touched = undefined;
      this.#changed = [];
      return result;
    } catch (error) {
      await this.lent.run('ROLLBACK');
      throw error;
    }
  }

  /** The rows of the lake in `lake/`, in order. */
  async lake(select = '*') {
    const files = lakeFiles(join(this.folder, 'lake'));
    return files.length ? this.sql.rows(`SELECT ${select} FROM ${readParquet(files)} ORDER BY ALL`) : [];
  }
}
