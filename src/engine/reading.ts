// What a read, a subscription or a sink selects from a relation or a named query.
import type { ReadOptions } from '../api.ts';
import { lookUpRelation, type RelationPlan, rowId } from '../plan/catalog.ts';
import { sortedRows } from '../plan/compile.ts';
import { sameName } from '../plan/names.ts';
import type { QueryPlan } from '../plan/project.ts';
import { type CompiledQuery, watermarkType } from '../plan/query.ts';
import { withRelations } from '../plan/references.ts';
import type { TimeRange } from '../plan/time-ranges.ts';
import { newestEndBy } from '../plan/windows.ts';
import type { Column } from '../sql/database.ts';
import { jsonObject } from '../sql/json.ts';
import type { Blueprint } from './blueprint.ts';
import { type Core, momentOf } from './core.ts';
import { feedShapeOf } from './live/feed-shape.ts';
import { keysetOf, type SortTerm } from './paging/keyset.ts';
import { pastPresentOf } from './present.ts';
import { type Bounds, boundParameter, boundsOf } from './selection/period.ts';
import { type Origin, type Selection, selectionOf } from './selection/selection.ts';
import { shownSql } from './selection/shown.ts';
import { bindParameters } from './selection/values.ts';
import type { Snapshot } from './views/snapshot.ts';

/** What moves with time is read again this often. */
export const clockStepMs = 500;

export interface Reading {
  /** The relations that it reads. */
  ids: string[];
  columns: Column[];
  key: string[];
  /** The columns, in the order asked for. `withId` adds `_id`, and `from` leaves out a stream's earlier arrivals. */
  rows(snapshot: Snapshot, withId?: boolean, from?: number): string;
  /** What changes it as time passes: steps of the clock, exact watermarks, and the closing of views' windows. */
  timing: { clockMs: number[]; watermarks: RelationPlan[]; closings: RelationPlan[] };
}

/** The order of a read in which no row can move. */
export interface Keyset {
  terms: SortTerm[];
  meaning: string;
  sequence: string | undefined;
  /** The rows with `place` as `_id`. `rest` leaves out those of earlier pages. */
  rows(snapshot: Snapshot, place: string, rest?: { where: string; from?: number }): string;
}

export interface NamedReading extends Reading {
  selection: Selection;
  keyset?: Keyset;
  /** A SELECT of the same rows, for users. */
  sql(): Promise<string>;
}

export async function readingOf(core: Core, name: string, options: ReadOptions): Promise<NamedReading> {
  const { blueprint, clock } = core;
  const query = blueprint.queries.get(name.toLowerCase());
  const plan = query ?? lookUpRelation(blueprint.catalog, { name, position: undefined });
  const present = (): number => pastPresentOf(core, query?.sources ?? [name.toLowerCase()]) ?? clock.now();
  const bounds = options.range && boundsOf(options.range, present);
  const parameters = await bindParameters(
    blueprint.syntax,
    query ?? { name, parameters: [] },
    options.parameters ?? {},
    (parameter, required) => bounds && boundParameter(bounds, parameter, required),
  );
  const origin = originOf(blueprint, plan);
  const selection = await selectionOf(blueprint.syntax, origin, options, bounds);
  const { ids, timing, rows, keyset } =
    'shape' in plan
      ? relationReading(plan, selection, timeRangeOf(plan, options, bounds), keysetOf(plan, origin, options))
      : selectedFrom(
          queryReading(await blueprint.compiled.get(plan, parameters, momentOf(core)), plan.columns),
          selection,
        );
  return {
    ...{ ids, rows, keyset, selection, columns: selection.columns, key: selection.key },
    timing: { ...timing, clockMs: [...timing.clockMs, bounds?.stepMs ?? Infinity] },
    sql: () => shownSql(blueprint.syntax, origin, options, bounds, query && parameters),
  };
}

function originOf(blueprint: Blueprint, plan: RelationPlan | QueryPlan): Origin {
  const { name } = plan;
  const { key } = feedShapeOf(blueprint, name.toLowerCase());
  if (!('shape' in plan)) {
    const columns = plan.columns.map((column) => ({ ...column, field: column.name }));
    return { name, key, columns, identity: ['__place'], order: '', sorted: true };
  }
  const { columns, window, arrival, key: fields } = plan.shape;
  const identity = [...arrival, ...fields.filter((field) => !arrival.includes(field))];
  return { name, key, columns, window, identity, order: plan.kind === 'view' ? plan.order : '' };
}

/** The event times that hold a range, by which a stream's other files are skipped. */
function timeRangeOf({ kind, shape }: RelationPlan, { range }: ReadOptions, bounds?: Bounds): TimeRange | undefined {
  if (!bounds || kind !== 'input' || !shape.time || !sameName(shape.time.field, range?.column)) return undefined;
  // A time without a zone is within a day of the same in UTC.
  const slack = shape.types[shape.time.field] === 'TIMESTAMP' ? 86_400_000 : 0;
  return { from: bounds.since - slack, to: bounds.until + slack };
}

type Source = Pick<NamedReading, 'ids' | 'timing' | 'rows' | 'keyset'>;

function relationReading(
  { id, shape, meaning }: RelationPlan,
  selection: Selection,
  time: TimeRange | undefined,
  terms: SortTerm[] | undefined,
): Source {
  return {
    ids: [id],
    timing: { clockMs: [], watermarks: [], closings: [] },
    rows: (snapshot, withId, from) =>
      selection.select(`(${snapshot.rows(id, time, from)})`, withId ? rowId(shape) : undefined),
    keyset: terms && {
      ...{ terms, meaning, sequence: shape.sequence },
      rows: (snapshot, place, rest) =>
        selection.select(`(FROM (${snapshot.rows(id, time, rest?.from)}) WHERE ${rest?.where ?? 'true'})`, place),
    },
  };
}

/** A query's rows have no identity but their values. */
function selectedFrom(query: Reading, selection: Selection): Source {
  const content = `md5(${jsonObject(selection.picked)})`;
  const id = `${content} || '-' || row_number() OVER (PARTITION BY ${content} ORDER BY __place)`;
  return {
    ...query,
    rows: (snapshot, withId) =>
      selection.select(
        `(SELECT *, row_number() OVER () AS __place FROM (${query.rows(snapshot)}))`,
        withId ? id : undefined,
      ),
  };
}

function queryReading({ sql, references, watermarks, usesClock }: CompiledQuery, columns: Column[]): Reading {
  return {
    ids: references.map(({ relation }) => relation.id),
    columns,
    key: [],
    timing: {
      clockMs: usesClock ? [clockStepMs] : [],
      watermarks,
      closings: references.filter((r) => r.lastWindow).map((r) => r.relation),
    },
    rows: (snapshot) =>
      withRelations(
        sql,
        references.map((reference) => orderedRows(reference.relation, referencedRows(snapshot, reference))),
      ),
  };
}

/** The stored fields of the rows that a query reads where it names a relation. */
export function referencedRows(
  snapshot: Snapshot,
  { relation, lastWindow, time }: CompiledQuery['references'][number],
): string {
  const all = snapshot.rows(relation.id, time);
  const { window } = relation.shape;
  if (!lastWindow || !window) return all;
  const type = watermarkType(snapshot.catalog, relation) as string;
  return `FROM (${all}) WHERE ${window.fields.at} = ${newestEndBy(window, type, snapshot.watermark(relation.id), all)}`;
}

/** A relation's columns, in its own order, given its stored fields. */
export function orderedRows(relation: RelationPlan, rows: string): string {
  return sortedRows(relation.shape, rows, relation.kind === 'view' ? relation.order : undefined);
}
