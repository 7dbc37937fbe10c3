// What a read, a subscription or a sink selects: a relation, a named query or ad-hoc SQL.
import type { ReadOptions } from '../api.ts';
import { FreshetError } from '../error.ts';
import { emptyVisibleRows, lookUpRelation, type RelationPlan, rowId } from '../plan/catalog.ts';
import { sortedRows, visibleRows } from '../plan/compile.ts';
import { sameName } from '../plan/names.ts';
import type { QueryPlan } from '../plan/project.ts';
import { type CompiledQuery, compileQuery, type Moment, watermarkType } from '../plan/query.ts';
import { withRelations } from '../plan/references.ts';
import { newestEndBy } from '../plan/windows.ts';
import { suggest } from '../project/suggest.ts';
import type { Column } from '../sql/database.ts';
import { jsonObject } from '../sql/json.ts';
import { identifier, literal } from '../sql/quote.ts';
import type { Blueprint } from './blueprint.ts';
import { feedShapeOf } from './live/feed-shape.ts';
import type { Snapshot } from './views/snapshot.ts';

export interface Reading {
  /** The relations that it reads. */
  ids: string[];
  columns: Column[];
  key: string[];
  /** The columns, in the order asked for; `withId` adds `_id`. */
  rows(snapshot: Snapshot, withId?: boolean): string;
  /** What changes it as time passes: the clock, exact watermarks, and the closing of views' windows. */
  timing: { clock: boolean; watermarks: RelationPlan[]; closings: RelationPlan[] };
}

export async function readingOf(
  blueprint: Blueprint,
  name: string,
  options: ReadOptions,
  moment: Moment,
): Promise<Reading> {
  const id = name.toLowerCase();
  const query = blueprint.queries.get(id);
  const relation = query ? undefined : lookUpRelation(blueprint.catalog, { name, position: undefined });
  const { columns, key } = feedShapeOf(blueprint, id);
  const parameters = await bindParameters(blueprint, query ?? { name, parameters: [] }, options.parameters ?? {});
  const order = (options.order ?? []).map((term) => {
    const wanted = term.replace(/^-/, '');
    const column = wanted === '_id' ? wanted : columns.find((candidate) => sameName(candidate.name, wanted))?.name;
    if (column) return { column, direction: term.startsWith('-') ? ' DESC' : '' };
    throw new FreshetError('invalid', `"${name}" has no column "${wanted}" to order by`, {
      hint: suggest(
        wanted,
        columns.map((c) => c.name),
      ),
    });
  });
  if (relation) {
    const { shape } = relation;
    const identity = [...shape.arrival, ...shape.key.filter((field) => !shape.arrival.includes(field))];
    const terms = order.flatMap(({ column, direction }) => {
      const fields =
        column === '_id' ? identity : shape.columns.filter((c) => c.name === column).map(({ field }) => field);
      return fields.map((field) => identifier(field) + direction);
    });
    const sorting = [...terms, relation.kind === 'view' ? relation.order : '', ...identity].filter(Boolean).join(', ');
    return {
      ...{ ids: [id], columns, key, timing: { clock: false, watermarks: [], closings: [] } },
      rows: (snapshot, withId) =>
        `${visibleRows(shape, snapshot.rows(id), withId ? [`${rowId(shape)} AS _id`] : [])}${sorting && ` ORDER BY ${sorting}`}`,
    };
  }
  const compiled = await compileQuery((query as QueryPlan).node, parameters, moment, blueprint);
  const plain = queryReading(compiled, columns);
  return {
    ...plain,
    key,
    rows(snapshot, withId) {
      if (!withId && order.length === 0) return plain.rows(snapshot);
      const content = `md5(${jsonObject(columns)})`;
      const id = withId
        ? `, ${content} || '-' || row_number() OVER (PARTITION BY ${content} ORDER BY __place) AS _id`
        : '';
      const terms = order.map(
        ({ column, direction }) => (column === '_id' ? '__place' : identifier(column)) + direction,
      );
      return `SELECT * EXCLUDE (__place)${id} FROM (SELECT *, row_number() OVER () AS __place FROM (${plain.rows(snapshot)}))
        ORDER BY ${[...terms, '__place'].join(', ')}`;
    },
  };
}

export async function adHocReading(blueprint: Blueprint, sql: string, moment: Moment): Promise<Reading> {
  const compiled = await compileQuery(await blueprint.syntax.parse(sql), new Map(), moment, blueprint);
  const empty = compiled.references.map(({ relation }) => emptyVisibleRows(relation.shape));
  return queryReading(compiled, await blueprint.syntax.describe(withRelations(compiled.sql, empty)));
}

function queryReading({ sql, references, watermarks, usesClock }: CompiledQuery, columns: Column[]): Reading {
  return {
    ids: references.map(({ relation }) => relation.id),
    columns,
    key: [],
    timing: { clock: usesClock, watermarks, closings: references.filter((r) => r.lastWindow).map((r) => r.relation) },
    rows: (snapshot) =>
      withRelations(
        sql,
        references.map(({ relation, lastWindow, time }) => {
          const all = snapshot.rows(relation.id, time);
          const { shape } = relation;
          const rows =
            lastWindow && shape.window
              ? `FROM (${all}) WHERE ${shape.window.fields.at} = ${newestEndBy(shape.window, watermarkType(snapshot.catalog, relation) as string, snapshot.watermark(relation.id), all)}`
              : all;
          return sortedRows(shape, rows, relation.kind === 'view' ? relation.order : undefined);
        }),
      ),
  };
}

/** SQL for each parameter's value. Users' text goes in as a quoted literal only. */
async function bindParameters(
  { syntax }: Blueprint,
  { name, parameters }: Pick<QueryPlan, 'name' | 'parameters'>,
  given: Record<string, string>,
): Promise<Map<string, string>> {
  const names = parameters.map((parameter) => parameter.name);
  const unknown = Object.keys(given).find((key) => !names.some((known) => sameName(known, key)));
  if (unknown)
    throw new FreshetError('invalid', `"${name}" has no parameter "${unknown}"`, { hint: suggest(unknown, names) });
  const values = new Map<string, string>();
  for (const parameter of parameters) {
    const text = Object.entries(given).find(([key]) => sameName(key, parameter.name))?.[1];
    const value = text === undefined ? parameter.default : literal(String(text));
    if (value === undefined)
      throw new FreshetError('invalid', `"${name}" needs the parameter "${parameter.name}" (${parameter.type})`);
    const whole = /^U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?$/.test(parameter.type)
      ? ` AND TRY_CAST(${value} AS DOUBLE) % 1 = 0`
      : '';
    const check = `SELECT coalesce(TRY_CAST(${value} AS ${parameter.type}) IS NOT NULL${whole}, false) AS fits`;
    if (text !== undefined && parameter.type !== 'VARCHAR' && !(await syntax.evaluate<{ fits: boolean }>(check)).fits) {
      throw new FreshetError(
        'invalid',
        `the parameter "${parameter.name}" of "${name}" must be ${parameter.type}, and ${JSON.stringify(text)} is not`,
      );
    }
    values.set(parameter.name.toLowerCase(), `(${value})::${parameter.type}`);
  }
  return values;
}
