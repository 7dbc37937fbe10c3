// Which stretches of time a refresh recomputes.
import type { Range } from '../../delivery/feed.ts';
import type { Cut, SessionTime, Sql, WindowTime } from '../../plan/stages.ts';
import type { Connection } from '../../sql/database.ts';
import type { Dirt } from './dirt.ts';
import { among } from './table.ts';

/** One statement's worth of windows. */
export interface Portion extends Cut {
  /** A condition for the state rows that they need. */
  rows: string;
  windows?: Range;
}

/** A portion reads about this many new state rows, which bounds the memory of its statement. */
const portionRows = 1_000_000;
/** Overlapping windows read the same rows, so this many go together however large they are. */
const windowsAbreast = 16;

/** The windows that end after a time and hold a dirty row, in order. */
export async function windowPortions(
  connection: Connection,
  { panes = { paneMs: 1, slideMs: 1, sizeMs: 1 } }: WindowTime,
  dirt: Dirt,
  after: number,
): Promise<Portion[]> {
  const { paneMs, slideMs, sizeMs } = panes;
  const touched = await dirt.times(connection, after - sizeMs);
  const weights = new Map<number, number>();
  for (const { t, count } of touched) {
    for (let end = Math.floor((t - paneMs) / slideMs) * slideMs + sizeMs; end >= t; end -= slideMs) {
      if (end > after) weights.set(end, (weights.get(end) ?? 0) + count);
    }
  }
  const groups: number[][] = [];
  let weight = Infinity;
  for (const [end, count] of [...weights].sort(([a], [b]) => a - b)) {
    const sharing = sizeMs > slideMs && (groups.at(-1)?.length ?? Infinity) < windowsAbreast;
    if (weight + count > portionRows && !sharing) [weight] = [0, groups.push([])];
    groups.at(-1)?.push(end);
    weight += count;
  }
  return groups.map((ends) => {
    const slices = Array.from({ length: sizeMs / paneMs }, (_, index) => index * paneMs);
    const [from, to] = [ends[0], ends.at(-1)] as [number, number];
    const unbroken = ends.length === (to - from) / slideMs + 1;
    // At first there are no other windows.
    const between = unbroken || dirt.first;
    const paneEnds = between ? [] : [...new Set(ends.flatMap((end) => slices.map((slice) => end - slice)))];
    const only = (column: string, values: number[]): string =>
      between ? '' : ` AND ${among(column, values, 'BIGINT')}`;
    return {
      rows: `__t BETWEEN ${from - sizeMs + paneMs} AND ${to}${only('__t', paneEnds)}`,
      keep: (at) => `${at} BETWEEN ${from} AND ${to}${only(at, ends)}`,
      ends: unbroken && ends.length <= windowsAbreast ? ends : undefined,
      windows: { from, to },
    };
  });
}

/**
 * The sessions that end after the earliest dirty row. They may start long before it, so this looks ever further
 * back until none of them begins at the edge of what was read.
 */
export async function sessionPortion(
  connection: Connection,
  { gapMs, sessions }: SessionTime,
  dirt: Dirt,
  frozenThrough: number,
  stateSince: Sql,
): Promise<Portion[]> {
  const earliest = await dirt.earliest(connection);
  if (earliest === Infinity) return [];
  const from = Math.max(earliest, frozenThrough + 1);
  const exists = async (rows: string): Promise<boolean> =>
    (await connection.rows(`SELECT 1 FROM (${rows}) LIMIT 1`)).length > 0;
  for (let reach = 16 * gapMs; ; reach *= 16) {
    const rows = `__t >= ${from - reach}`;
    const edge = from - reach + gapMs;
    const cut =
      (await exists(stateSince(`${rows} AND __t <= ${edge}`))) &&
      (await exists(`FROM (${sessions(stateSince(rows))}) WHERE end_ms >= ${from} AND start_ms <= ${edge}`));
    if (!cut) return [{ rows, keep: (at) => `${at} >= ${from}`, windows: { from, to: Infinity } }];
  }
}
