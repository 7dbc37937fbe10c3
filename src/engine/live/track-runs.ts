import type { ReadOptions } from '../../api.ts';
import type { Core } from '../core.ts';
import { type NamedReading, readingOf } from '../reading.ts';
import { joinRows } from '../results.ts';
import type { Snapshot } from '../views/snapshot.ts';
import { axisOf } from './feed-shape.ts';
import { changeOf, encodings, snapshotOf, type Tracker, type Update } from './tracker.ts';

// JSON holds no control characters as they are, so these can part its texts.
const [betweenRows, afterKey] = ['\u0001', '\u0002'];

/** How far a relation that only grows has been read. The next read goes on from there while `basis` is the same. */
interface Cursor {
  basis: string;
  through: number;
}

/** Follows a SELECT by running it again: on the new rows alone, if they can only be added at one end. */
export function trackRuns(core: Core, name: string, options: ReadOptions): Tracker {
  const { limit, order = [], summary } = options;
  const newestFirst = order.join() === '-_id';
  const atOneEnd = !summary && (newestFirst || (order.length === 0 && !limit));
  let shown: { shape: string; rows: Map<string, string>; cursor: Cursor | undefined } | undefined;
  return {
    async poll(wantsSnapshot) {
      const reading = await readingOf(core, name, options);
      const { row, key, hidden } = encodings(reading);
      const before = shown;
      const { text, cursor, continues } = await core.views.read(reading.ids, async (snapshot, connection) => {
        const cursor = atOneEnd ? cursorOf(core, name, reading, snapshot) : undefined;
        const continues = !!cursor && cursor.basis === before?.cursor?.basis;
        const rows = reading.rows(snapshot, hidden, continues ? before?.cursor?.through : undefined);
        const { text } = await joinRows(connection, rows, `${key} || chr(2) || ${row}`, {
          separator: betweenRows,
          limit,
        });
        return { text, cursor, continues };
      });
      const read = text ? text.split(betweenRows).map((pair) => pair.split(afterKey) as [string, string]) : [];
      const kept = continues ? [...(before?.rows ?? [])] : [];
      const rows = new Map((newestFirst ? read.concat(kept) : kept.concat(read)).slice(0, limit));
      const shape = snapshotOf(reading, '');
      shown = { shape, rows, cursor };
      const update: Update = { reading, anew: before?.shape !== shape };
      if (before && !update.anew) {
        const upsert = read.filter(([rowKey, json]) => before.rows.get(rowKey) !== json).map(([, json]) => json);
        update.change = changeOf(upsert.join(), [...before.rows.keys()].filter((rowKey) => !rows.has(rowKey)).join());
      }
      // A change cannot say where its rows go in a query's own order.
      const ownOrder = core.blueprint.queries.has(name) && order.some((term) => /^-?_id$/.test(term));
      if (ownOrder && before && [...before.rows.keys()].join() !== [...rows.keys()].join()) update.anew = true;
      if (update.anew || wantsSnapshot) update.snapshot = snapshotOf(reading, [...rows.values()].join());
      return update;
    },
    async close() {},
  };
}

function cursorOf({ views }: Core, id: string, { selection }: NamedReading, snapshot: Snapshot): Cursor | undefined {
  const plan = snapshot.catalog.get(id);
  if (!plan || axisOf(plan.shape).axis !== 'arrival' || (plan.kind === 'view' && plan.order)) return undefined;
  const [input = ''] = plan.inputs;
  const basis = [views.graph.generation, snapshot.removals(input), snapshot.unexpired(id), selection.since].join();
  return { basis, through: snapshot.through(input) };
}
