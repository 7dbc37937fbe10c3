import type { Column } from '../sql/database.ts';
import { jsonObject } from '../sql/json.ts';
import { identifier } from '../sql/quote.ts';
import type { FeedSnapshot, Range } from './feed.ts';
import type { Ledger } from './ledger.ts';
import { digest } from './parquet.ts';
import { within } from './range.ts';

export interface RowShape {
  /** What the target gets: the feed's columns, and `_id` if that is the key. */
  columns: Column[];
  key: Column[];
  /** Otherwise, the last of the rows that share a key stands for it. */
  unique: boolean;
}

/** Where to look for differences. */
export interface Scope {
  range: Range | undefined;
  /** A SELECT of `_id`s that narrows the range. */
  ids: string | undefined;
  /** `added`: the range has only new rows. `all`: the ledger may have nothing outside it. */
  kind: 'added' | 'revised' | 'all';
}

export interface Difference {
  /** A SELECT of what to send: `slot`, `key`, `_id`, `_at`, and the values as `texts`, NULL for a removal. */
  changes: string;
  upserts: number;
  removals: number;
  /** The greatest `_at` in the scope. */
  last: number;
}

/** Compares the feed with the ledger, and brings the ledger up to date. The result holds until `clearDiff`. */
export async function diff(snapshot: FeedSnapshot, ledger: Ledger, shape: RowShape, scope: Scope): Promise<Difference> {
  const { connection } = snapshot;
  const stage = (table: string, select: string): Promise<number> =>
    connection.run(`CREATE OR REPLACE TEMP TABLE ${table} AS ${select}`);
  await stage('sink_current', currentRows(snapshot, shape, scope));
  const count = await stage(
    'sink_diff',
    `SELECT slot, new.key, new._id, new._at, new.sum, new.texts,
       old.key AS old_key, old._id AS old_id, old._at AS old_at, old.sum AS old_sum,
       new.slot IS NULL AS removed, new.slot IS NOT NULL AND new.sum IS DISTINCT FROM old.sum AS upserted
     FROM sink_current AS new FULL JOIN (${ledger.entries(ledgerCondition(shape, scope))}) AS old USING (slot)
     WHERE removed OR upserted OR new.key <> old.key OR new._id <> old._id OR new._at <> old._at`,
  );
  if (count > 0) {
    await ledger.replace(
      'SELECT slot, old_key AS key, old_id AS _id, old_at AS _at, old_sum AS sum FROM sink_diff WHERE old_id IS NOT NULL',
      'FROM sink_diff WHERE NOT removed',
    );
  }
  const counts = await connection.row<Omit<Difference, 'changes'>>(
    `SELECT count(*) FILTER (upserted)::DOUBLE AS upserts, count(*) FILTER (removed)::DOUBLE AS removals,
       (SELECT coalesce(max(_at)::DOUBLE, '-inf') FROM sink_current) AS last
     FROM sink_diff`,
  );
  const changes = `SELECT slot, coalesce(key, old_key) AS key, coalesce(_id, old_id) AS _id, coalesce(_at, old_at) AS _at, texts
    FROM sink_diff WHERE upserted OR removed`;
  return { ...counts, changes };
}

export async function clearDiff({ connection }: FeedSnapshot): Promise<void> {
  await connection.run('DROP TABLE sink_current; DROP TABLE sink_diff');
}

function currentRows(snapshot: FeedSnapshot, { columns, key, unique }: RowShape, { range, ids }: Scope): string {
  const rows = `FROM (${snapshot.rows(range)}) WHERE ${!range ? 'false' : ids ? `_id IN (SELECT _id FROM (${ids}))` : 'true'}`;
  // Neither the order of the columns nor that of the key's is a difference.
  const byName = (some: Column[]): Column[] => some.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const slot = digest(jsonObject(byName(key)));
  const latest = `${rows} QUALIFY row_number() OVER (PARTITION BY ${slot} ORDER BY _at DESC, _id DESC) = 1`;
  return `SELECT ${slot} AS slot, ${jsonObject(key)} AS key, ${digest('_id')} AS _id, _at::BIGINT AS _at,
      ${digest(jsonObject(byName(columns)))} AS sum,
      [${columns.map(({ name }) => `${identifier(name)}::VARCHAR`).join(', ')}] AS texts
    FROM (${unique ? rows : latest}) AS feed`;
}

/** The entries that the scope's rows replace, or whose rows should be among them. */
function ledgerCondition({ unique }: RowShape, { range, ids, kind }: Scope): string {
  if (kind === 'all') return 'true';
  if (!range) return 'false';
  const sameKey = 'slot IN (SELECT slot FROM sink_current)';
  if (kind === 'added') return unique ? 'false' : sameKey;
  const inScope = `${within(range)}${ids ? ` AND _id IN (SELECT ${digest('_id')} FROM (${ids}))` : ''}`;
  return `${within({ from: range.from, to: Infinity })} AND (${inScope} OR ${sameKey})`;
}
