// Rows as series of points, with what is missing filled in.
import type { Field, SeriesPanel } from '../../../../src/dashboards/model.ts';
import type { Row } from '../../live/connection.ts';
import { slides } from '../../panels/trend.ts';
import { mostColors } from '../palette.ts';
import type { Dimension } from './dimension.ts';
import { splitRows } from './groups.ts';
import { distinct, median, numberOf } from './numbers.ts';
import type { Setting } from './setting.ts';

export interface Point {
  x: number;
  /** Null is a gap. */
  y: number | null;
  /** What it stands on in a stack. */
  base: number;
  row?: Row;
}

export interface Series {
  name: string;
  field: Field;
  /** The sum of the categories that are too small for a series of their own. */
  rest: boolean;
  points: Point[];
}

export interface Plot {
  series: Series[];
  /** All series have points at the same places. */
  aligned: boolean;
  notes: string[];
}

type Shape = Pick<SeriesPanel, 'type' | 'y' | 'by' | 'stacked'>;

/** `shown` names the series of the last plot, which give way only to clearly larger ones. */
export function plot(panel: Shape, rows: Row[], along: Dimension, setting: Setting, shown: string[] = []): Plot {
  const { type, y, by, stacked } = panel;
  const { summary, format } = setting;
  // A category that never has a value gets no series.
  const counts = (row: Row): boolean => !by || along.between !== undefined || row[y[0]?.name ?? ''] != null;
  const placed = rows.filter((row) => along.place(row) !== undefined && counts(row));
  const additive = y.every((field) => field.additive);
  const thinnedApart = by && summary?.kind === 'thinned' && !summary.stacked;
  const aligned = stacked || type === 'bars' || (along.between !== undefined && additive && !thinnedApart);
  const first = y[0] as Field;
  const split =
    by && splitRows(placed, by, format, { most: mostColors, size: first, fold: aligned && additive, shown });
  const groups =
    split?.groups.map((group) => ({ ...group, field: first })) ??
    y.map((field, index) => ({ name: nameAmong(y, index), field, rest: false, rows: placed }));

  const places = aligned ? sharedPlaces(placed, along) : [];
  const remarks = new Set([split?.note]);
  const series = groups.map(({ name, field, rest, rows: own }): Series => {
    if (!aligned) {
      // A line has one point for a window, and one for each event.
      const cells = setting.relation.window && along.between ? merge(own, field, along.place) : undefined;
      remarks.add(mergeNote(field, own, cells?.size ?? own.length, setting, !!along.instant));
      const merged = cells && cells.size < own.length ? [...cells.values()] : undefined;
      const drawn = merged?.map(({ row, value }) => ({ ...row, [field.name]: value })) ?? own;
      return { name, field, rest, points: ownPoints(drawn, field, along) };
    }
    const cells = merge(own, field, along.place);
    remarks.add(mergeNote(field, own, cells.size, setting, !!along.instant));
    let held: number | null = null;
    const points = places.map((x): Point => {
      const cell = cells.get(x);
      // A reading holds until the next, where series that report at different times are stacked.
      held = cell?.value ?? (field.additive ? 0 : along.between || type === 'bars' || cell ? null : held);
      return { x, y: held, base: 0, row: rest || x === along.rest ? undefined : cell?.row };
    });
    return { name, field, rest, points };
  });
  return { series, aligned, notes: [...remarks].flatMap((note) => note ?? []) };
}

/** What a reader must know if these rows were merged into fewer `cells`, here or on the server. */
export function mergeNote(
  field: Field,
  rows: Row[],
  cells: number,
  { relation }: Setting,
  timed: boolean,
): string | undefined {
  if (cells === rows.length && !rows.some((row) => Number(row._rows) > 1 || row._rest)) return undefined;
  if (!field.additive) return 'Rows at the same place are averaged';
  if (slides(relation) && !timed) return 'Sliding windows are added, so events count more than once';
  return field.distinct ? 'Distinct counts are added, so some may count twice' : undefined;
}

/** `sent_bytes` and `sent_ms` are both "Sent". */
function nameAmong(fields: Field[], index: number): string {
  const { label, name } = fields[index] as Field;
  return fields.some((other, at) => at !== index && other.label === label) ? name : label;
}

export interface Cell {
  value: number | null;
  row: Row;
  count: number;
}

/** One value for each place: the sum of its rows, or their mean if they cannot be summed. */
export function merge(rows: Row[], field: Field, place: (row: Row) => number | undefined): Map<number, Cell> {
  const cells = new Map<number, Cell>();
  for (const row of rows) {
    const [at, value] = [place(row) as number, numberOf(row[field.name])];
    const cell = cells.get(at);
    if (!cell || cell.value === null) cells.set(at, { value, row, count: 1 });
    else if (value !== null) cell.value += field.additive ? value : (value - cell.value) / ++cell.count;
  }
  return cells;
}

/** The places with rows, and those that are known to have none. */
export function sharedPlaces(rows: Row[], { place, between }: Dimension): number[] {
  const taken = distinct(rows.map((row) => place(row) as number));
  if (!between) return taken;
  const thinned = new Set(rows.filter((row) => row._skipped).map(place));
  const places = taken.flatMap((x, index) => (thinned.has(x) ? x : [...between(taken[index - 1], x), x]));
  return places.concat(between(taken.at(-1), undefined));
}

function ownPoints(rows: Row[], field: Field, { place, between, instant }: Dimension): Point[] {
  const empty = field.additive && between ? 0 : null;
  const taken = rows
    .map((row) => ({ x: place(row) as number, y: numberOf(row[field.name]) ?? empty, base: 0, row }))
    // An event without this field is no gap in its series.
    .filter(({ y }) => between || y !== null)
    .sort((a, b) => a.x - b.x);
  const silence = between || !instant ? Infinity : longestPause(taken);
  const points: Point[] = [];
  const fill = (places: number[]): void => {
    for (const x of places) points.push({ x, y: empty, base: 0 });
  };
  let after: number | undefined;
  for (const point of taken) {
    if (!point.row._skipped) {
      if (between) fill(between(after, point.x));
      else if (after !== undefined && point.x - after > silence) fill([(after + point.x) / 2]);
    }
    points.push(point);
    after = point.x;
  }
  fill(between?.(after, undefined) ?? []);
  return points;
}

/** Readings at a steady pace have stopped when a few in a row are missing, and others when very many are. */
function longestPause(points: (Point & { row: Row })[]): number {
  const gaps = points
    .slice(1)
    .map(({ x, row }, index) => (x - (points[index] as Point).x) / (Number(row._skipped ?? 0) + 1))
    .filter((gap) => gap > 0);
  const usual = median(gaps) ?? 0;
  const steady = gaps.filter((gap) => Math.abs(gap - usual) < usual / 4).length;
  if (steady >= 4 && steady >= gaps.length * 0.8) return usual * 4.5;
  const span = (points.at(-1)?.x ?? 0) - (points[0]?.x ?? 0);
  return gaps.length >= 100 ? Math.max(usual * 100, span / 50) : Infinity;
}

/** Puts aligned series on one another. What is negative goes down from zero. */
export function stack(series: Series[]): void {
  const [above, below]: [number[], number[]] = [[], []];
  for (const { points } of series) {
    const sinks = points.every(({ y }) => (y ?? 0) <= 0) && points.some(({ y }) => y);
    for (const [index, point] of points.entries()) {
      const side = (point.y ? point.y < 0 : sinks) ? below : above;
      point.base = side[index] ?? 0;
      side[index] = point.base + (point.y ?? 0);
    }
  }
}
