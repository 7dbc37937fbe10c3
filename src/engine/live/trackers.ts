// Two ways to find what changed for subscribers: from a view's own changes, or by running a SELECT again.
import type { ReadOptions } from '../../api.ts';
import { rowId } from '../../plan/catalog.ts';
import { visibleRows } from '../../plan/compile.ts';
import type { Column } from '../../sql/database.ts';
import { jsonObject } from '../../sql/json.ts';
import { identifier } from '../../sql/quote.ts';
import { type Core, momentOf } from '../core.ts';
import { type Reading, readingOf } from '../reading.ts';
import { joinRows } from '../results.ts';
import type { Watcher } from '../views/graph.ts';
import { withDiff } from '../views/node.ts';
import { expiryTime } from '../views/snapshot.ts';
import { netChange, sameKey } from '../views/table.ts';
import { ChangeBuffer } from './change-buffer.ts';

/** With `anew`, every subscriber needs the snapshot, since the change is not known. */
interface Update {
  reading: Reading;
  change?: string;
  snapshot?: string;
  anew: boolean;
}

export interface Tracker {
  poll(wantsSnapshot: boolean): Promise<Update>;
  close(): Promise<void>;
}

const id: Column = { name: '_id', type: 'VARCHAR' };

/** SQL for a row's JSON and for its key's. */
function encodings({ columns, key }: Reading): { row: string; key: string; hidden: boolean } {
  const hidden = key[0] === id.name;
  const all = hidden ? [...columns, id] : columns;
  return {
    row: jsonObject(all),
    key: jsonObject(key.map((name) => all.find((column) => column.name === name) as Column)),
    hidden,
  };
}

const snapshotOf = ({ columns, key }: Reading, rows: string): string =>
  `{"columns":${JSON.stringify(columns)},"key":${JSON.stringify(key)},"rows":[${rows}]}`;

const changeOf = (upsert: string, remove: string): string | undefined =>
  upsert || remove ? `{"upsert":[${upsert}],"remove":[${remove}]}` : undefined;

export function trackView(core: Core, name: string): Tracker {
  const { views } = core;
  const { connection } = views.graph;
  const buffer = new ChangeBuffer(connection);
  const watcher: Watcher = {
    wantsRows: () => buffer.whole,
    changed: (change) => buffer.add(change),
    reset: () => {
      buffer.whole = false;
    },
  };
  const unwatch = views.graph.watch(name, watcher);
  let shownAfter = -Infinity;
  return {
    poll: (wantsSnapshot) =>
      views.current([name], async (snapshot) => {
        snapshot.require([name]);
        const reading = await readingOf(core.blueprint, name, {}, momentOf(core));
        const plan = snapshot.plan(name);
        const { row, key, hidden } = encodings(reading);
        const update: Update = { reading, anew: !buffer.whole };
        const [buffered, before, cutoff] = [buffer.take(), shownAfter, snapshot.cutoff(name)];
        const expires = Number.isFinite(cutoff) ? expiryTime(plan) : undefined;
        const [since, until] = [Math.max(before, Number.MIN_SAFE_INTEGER), cutoff];
        const parts = [
          buffered && (expires ? `FROM (${buffered}) WHERE ${expires} > ${since}` : buffered),
          expires &&
            cutoff > before &&
            withDiff(snapshot.stored(name, `${expires} > ${since} AND ${expires} <= ${until}`), -1),
        ].filter(Boolean);
        shownAfter = cutoff;
        buffer.whole = false;
        if (!update.anew && parts.length > 0) {
          const changes = parts.map((part) => `(${part})`).join(' UNION ALL BY NAME ');
          const shown = visibleRows(plan.shape, changes, ['_diff', ...(hidden ? [`${rowId(plan.shape)} AS _id`] : [])]);
          const fields = [...reading.columns, ...(hidden ? [id] : [])].map((column) => identifier(column.name));
          const replaced = `EXISTS (FROM __net AS __new WHERE _diff > 0 AND ${sameKey(reading.key.map(identifier), '__new', '__old')})`;
          const { upsert, remove } = await connection.row<{ upsert: string | null; remove: string | null }>(
            plan.shape.appendOnly && !expires && !plan.shape.expiry
              ? `SELECT string_agg(${row}, ',') AS upsert FROM (${shown})`
              : `WITH __net AS MATERIALIZED (${netChange(fields, shown)})
                 SELECT (SELECT string_agg(${row}, ',') FROM __net WHERE _diff > 0) AS upsert,
                   (SELECT string_agg(${key}, ',') FROM __net AS __old WHERE _diff < 0 AND NOT ${replaced}) AS remove`,
          );
          update.change = changeOf(upsert ?? '', remove ?? '');
        }
        if (update.anew || wantsSnapshot) {
          update.snapshot = snapshotOf(reading, (await joinRows(connection, reading.rows(snapshot, hidden), row)).text);
        }
        buffer.whole = true;
        return update;
      }),
    close() {
      unwatch();
      return views.exclusive(() => buffer.drop());
    },
  };
}

// JSON holds no control characters as they are, so these can part its texts.
const [betweenRows, afterKey] = ['\u0001', '\u0002'];

export function trackRuns(core: Core, name: string, options: ReadOptions): Tracker {
  let shown: { shape: string; rows: Map<string, string> } | undefined;
  return {
    async poll(wantsSnapshot) {
      const reading = await readingOf(core.blueprint, name, options, momentOf(core));
      const { row, key, hidden } = encodings(reading);
      const { limit } = options;
      const { text } = await core.views.read(reading.ids, (snapshot, connection) =>
        joinRows(connection, reading.rows(snapshot, hidden), `${key} || chr(2) || ${row}`, {
          separator: betweenRows,
          limit,
        }),
      );
      const rows = new Map(text ? text.split(betweenRows).map((pair) => pair.split(afterKey) as [string, string]) : []);
      const [before, shape] = [shown, snapshotOf(reading, '')];
      shown = { shape, rows };
      const update: Update = { reading, anew: before?.shape !== shape };
      if (before && !update.anew) {
        const upsert = [...rows].filter(([rowKey, json]) => before.rows.get(rowKey) !== json).map(([, json]) => json);
        update.change = changeOf(upsert.join(), [...before.rows.keys()].filter((rowKey) => !rows.has(rowKey)).join());
      }
      // A change cannot say where its rows go in a query's own order.
      const ownOrder = core.blueprint.queries.has(name) && options.order?.some((term) => /^-?_id$/.test(term));
      if (ownOrder && before && [...before.rows.keys()].join() !== [...rows.keys()].join()) update.anew = true;
      if (update.anew || wantsSnapshot) update.snapshot = snapshotOf(reading, [...rows.values()].join());
      return update;
    },
    async close() {},
  };
}
