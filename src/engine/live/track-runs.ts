import type { ReadOptions } from '../../api.ts';
import type { Connection } from '../../sql/database.ts';
import type { Blueprint } from '../blueprint.ts';
import type { Core } from '../core.ts';
import { type NamedReading, readingOf } from '../reading.ts';
import { fewRows } from '../results.ts';
import { wholeRows } from '../selection/summaries.ts';
import type { Snapshot } from '../views/snapshot.ts';
import { axisOf } from './feed-shape.ts';
import { rowTexts } from './row-texts.ts';
import { changeOf, snapshotOf, type Tracker, type Update } from './tracker.ts';

/** A view with a successor is not searched again and again past this size. */
const maxScannedRows = 100_000;

/** How far a relation that only grows has been read. The next read goes on from there while `basis` is the same. */
interface Cursor {
  basis: string;
  through: number;
}

/** It has no rows if they are too many. */
interface Run {
  read?: string[];
  cursor?: Cursor;
  continues?: boolean;
}

/**
 * Follows a SELECT by running it again: on the new rows alone, if they can only be added at one end. A `successor`
 * takes over once the rows are many.
 */
export function trackRuns(core: Core, name: string, options: ReadOptions, successor?: () => Tracker): Tracker {
  const { limit = Infinity, order = [], summary } = options;
  const newestFirst = order.join() === '-_id';
  const atOneEnd = !summary && (newestFirst || (order.length === 0 && limit === Infinity));
  // Up to `few` rows are read by a simpler statement, which is tried first unless the last read gave more.
  const thinned = summary?.kind === 'thinned' ? summary : undefined;
  const few = thinned ? wholeRows(thinned.pixels) : fewRows;
  let many = false;
  let heir: Tracker | undefined;
  let shown: { shape: string; rows: string[]; cursor: Cursor | undefined; planned: Blueprint } | undefined;
  return {
    async poll(wantsSnapshot) {
      if (heir) return heir.poll(wantsSnapshot);
      // An edit may come between planning and reading, so rows are known by the plan that they were read with.
      const planned = core.blueprint;
      const reading = await readingOf(core, name, options);
      const simpler =
        thinned && !many
          ? await readingOf(core, name, { ...options, summary: { ...thinned, pixels: Infinity } })
          : reading;
      const byContent = core.blueprint.queries.has(name) && !summary;
      const before = shown;
      const run = async (snapshot: Snapshot, connection: Connection): Promise<Run> => {
        if (successor && (snapshot.view(name)?.result.facts.rows ?? 0) > maxScannedRows) return {};
        const cursor = atOneEnd ? cursorOf(core, name, reading, snapshot) : undefined;
        const continues = !!cursor && before?.planned === planned && cursor.basis === before.cursor?.basis;
        const from = continues ? before?.cursor?.through : undefined;
        const worthTrying = !many && (thinned || limit > few);
        const tried = worthTrying
          ? await rowTexts(simpler, snapshot, connection, { limit: few, from, byContent })
          : undefined;
        if (successor && tried?.more) return {};
        const { rows } =
          tried && !tried.more
            ? tried
            : await rowTexts(reading, snapshot, connection, { limit: limit, from, byContent });
        return { read: rows.slice(0, limit), cursor, continues };
      };
      const recent = options.recent && !before ? await core.views.readRecent(reading.ids, run) : undefined;
      const { read, cursor, continues } = recent ?? (await core.views.read(reading.ids, run));
      if (!read) {
        heir = successor?.();
        return this.poll(wantsSnapshot);
      }
      many = read.length > few || (!!thinned && read.some((row) => /"_skipped":[1-9]/.test(row)));
      const kept = continues ? (before?.rows ?? []) : [];
      const rows = (newestFirst ? read.concat(kept) : kept.concat(read)).slice(0, limit);
      const shape = snapshotOf(reading, '');
      shown = { shape, rows, cursor, planned };
      const update: Update = { reading, anew: before?.shape !== shape, behind: !!recent };
      if (before && !update.anew) {
        const keyOf = keyReader(reading);
        update.change = continues
          ? changeOf(
              read.join(),
              kept
                .slice(rows.length - read.length)
                .map(keyOf)
                .join(),
            )
          : difference(before.rows, rows, keyOf);
        // A change cannot say where its rows go in a query's own order.
        const ownOrder = core.blueprint.queries.has(name) && order.some((term) => /^-?_id$/.test(term));
        update.anew = ownOrder && before.rows.map(keyOf).join() !== rows.map(keyOf).join();
      }
      if (update.anew || wantsSnapshot) update.snapshot = snapshotOf(reading, rows.join());
      return update;
    },
    close: async () => heir?.close(),
  };
}

/** From a row's JSON to its key's. */
function keyReader({ key }: NamedReading): (row: string) => string {
  return (row) => {
    const values = JSON.parse(row);
    return JSON.stringify(Object.fromEntries(key.map((name) => [name, values[name]])));
  };
}

/** Only the rows that differ are parsed. */
function difference(before: string[], after: string[], keyOf: (row: string) => string): string | undefined {
  const gone = new Set(before);
  const upsert = after.filter((row) => !gone.delete(row));
  const replaced = new Set(gone.size > 0 ? upsert.map(keyOf) : []);
  const remove = [...gone].map(keyOf).filter((key) => !replaced.has(key));
  return changeOf(upsert.join(), remove.join());
}

function cursorOf({ views }: Core, id: string, { selection }: NamedReading, snapshot: Snapshot): Cursor | undefined {
  const plan = snapshot.catalog.get(id);
  if (!plan || axisOf(plan.shape).axis !== 'arrival' || (plan.kind === 'view' && plan.order)) return undefined;
  const [input = ''] = plan.inputs;
  const basis = [views.graph.generation, snapshot.removals(input), snapshot.unexpired(id), selection.since].join();
  return { basis, through: snapshot.through(input) };
}
