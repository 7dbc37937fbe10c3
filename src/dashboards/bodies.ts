// What each type of panel shows, and the defaults that make `{type, from}` enough.
import { isTemporal } from '../sql/types.ts';
import { controlIn } from './controls.ts';
import { areAlike } from './fields.ts';
import type { Field, Panel } from './model.ts';
import { newestBy, type Relation } from './relation.ts';
import { meets, type Roles } from './roles.ts';
import type { PanelSpec } from './schema.ts';

type Placed = 'id' | 'title' | 'description' | 'from' | 'parameters' | 'where' | 'click';
type Without<Union, Key extends PropertyKey> = Union extends unknown ? Omit<Union, Key> : never;

/** A panel's own fields, and its defaults for size, time, order and limit. */
export type Body = Without<Panel, Placed>;

const mostValues = { number: 6, ranking: 3 };
const chart = { width: 6, height: 3, order: [] };

/** The column that the time control limits. A table holds the present, whenever its rows were written. */
export function timeOf({ kind, time }: Relation, along?: Field): string | undefined {
  if (along && isTemporal(along.type)) return along.name;
  return kind === 'table' ? undefined : time;
}

export function numberBody(spec: PanelSpec<'number'>, roles: Roles): Body | undefined {
  const { relation } = roles;
  const { columns, key, labels, measures, period } = relation;
  const single = roles.besides(labels, Object.keys(spec.where ?? {})).length === 0;
  const trend = roles.optional('trend', spec.trend, 'a time', single ? period : undefined);
  const likely = key.length === 0 ? columns : measures.slice(0, mostValues.number);
  const values = roles.many('values', spec.values, trend ? 'a number' : 'anything', likely);
  if (!values) return undefined;
  if (spec.order === undefined) requireOneRow(spec, roles, values, trend ?? newestBy(relation));
  const size = { width: Math.min(12, Math.max(3, values.length * 2)), height: 1 };
  const rows = trend ? { order: [`-${trend.name}`] } : { order: newestFirst(relation), limit: 1 };
  return { type: 'number', values, trend, time: timeOf(relation, trend), ...size, ...rows };
}

/** Of a view's groups, a number would show any one, and it would pass for the whole. */
function requireOneRow({ where = {} }: PanelSpec<'number'>, roles: Roles, values: Field[], along?: Field): void {
  const { kind, key, labels, name, period } = roles.relation;
  // Where each group has a time of its own, one of them is the newest.
  if (kind !== 'view' || key.includes('_id') || (along && !period)) return;
  const [open] = roles.besides(labels, Object.keys(where), values);
  if (!open) return;
  const hint = `choose one with "where", or use a view that is not grouped by "${open.name}", or a ranking`;
  roles.notes.lack(`a number shows one row, but "${name}" has one for each "${open.name}"`, hint);
}

export function seriesBody(spec: PanelSpec<'line' | 'area' | 'bars'>, roles: Roles): Body | undefined {
  const { relation } = roles;
  const { type } = spec;
  const labels = roles.besides(relation.labels, spec.x, spec.y, spec.by, Object.keys(spec.where ?? {}));
  const time = relation.period ?? newestBy(relation);
  const along = type === 'bars' ? (relation.period ?? labels[0] ?? time) : (time ?? labels[0]);
  const x = roles.one('x', spec.x, 'a single value', along);
  const several = Array.isArray(spec.y) && spec.y.length > 1;
  // Each text of an event would pass for a category.
  const [category, rival] = several || relation.appendOnly ? [] : categoriesOf(spec, roles, x);
  const by = roles.optional('by', spec.by, 'a single value', rival ? undefined : category);
  const [first, ...others] = roles.besides(relation.measures, x, by);
  // Two counts, such as hits and errors, may well overlap, so only lines show them together unasked.
  const alike = first && type === 'line' && !by ? others.filter((other) => areAlike(first, other)) : [];
  const y = roles.many('y', spec.y, 'a number', first ? [first, ...alike] : []);
  if (by && several) roles.notes.key(['by'], '"by" goes with a single "y"', 'remove it, or give each "y" a panel');
  if (!x || !y) return undefined;
  const stacked =
    spec.stacked ?? (type !== 'line' && y.every((field) => field.additive && areAlike(field, y[0] as Field)));
  return { type, x, y, by, stacked, time: timeOf(relation, x), ...chart };
}

/** What tells rows at one `x` apart. A column that a control filters still does, while that control has no value. */
function categoriesOf({ where = {}, y }: PanelSpec<'line' | 'area' | 'bars'>, roles: Roles, x?: Field): Field[] {
  const filtered = Object.keys(where);
  const fixed = filtered.filter((column) => !controlIn(where[column] as string));
  const open = roles.besides(roles.relation.labels, x, y, fixed);
  const free = roles.besides(open, filtered);
  return free.length > 0 ? free : open;
}

export function rankingBody(spec: PanelSpec<'ranking'>, roles: Roles): Body | undefined {
  const { relation } = roles;
  const named = roles.besides(relation.labels, spec.values);
  const free = roles.besides(named, Object.keys(spec.where ?? {}));
  const labels = roles.many('labels', spec.labels, 'a single value', (free.length > 0 ? free : named).slice(0, 2));
  const likely = roles.besides(relation.measures, labels).slice(0, mostValues.ranking);
  const values = roles.many('values', spec.values, 'a number', likely);
  // Windows that are the labels are ranked against each other.
  const period = labels?.some(({ type }) => isTemporal(type)) ? undefined : relation.period;
  const newest = roles.optional('newest', spec.newest, 'a number or a time', period);
  if (!labels || !values) return undefined;
  const order = [newest, values[0]].flatMap((field) => (field ? `-${field.name}` : []));
  return { type: 'ranking', labels, values, newest, time: timeOf(relation), width: 4, height: 3, order, limit: 10 };
}

export function scatterBody(spec: PanelSpec<'scatter'>, roles: Roles): Body | undefined {
  const { relation } = roles;
  const measures = roles.besides(relation.measures, spec.x, spec.y, spec.size, spec.by);
  const lone = measures.length < (spec.y ? 1 : 2);
  const x = roles.one('x', spec.x, 'a number or a time', lone ? newestBy(relation) : measures[0]);
  const y = roles.one('y', spec.y, 'a number', roles.besides(measures, x)[0]);
  const by = roles.optional('by', spec.by, 'a single value');
  const size = roles.optional('size', spec.size, 'a number');
  return x && y && { type: 'scatter', x, y, by, size, time: timeOf(relation, x), ...chart };
}

export function histogramBody(spec: PanelSpec<'histogram'>, roles: Roles): Body | undefined {
  const x = roles.one('x', spec.x, 'a number', roles.besides(roles.relation.measures, spec.weight)[0]);
  const weight = roles.optional('weight', spec.weight, 'a number');
  return x && { type: 'histogram', x, bins: spec.bins ?? 30, weight, time: timeOf(roles.relation), ...chart };
}

export function heatmapBody(spec: PanelSpec<'heatmap'>, roles: Roles): Body | undefined {
  const { relation } = roles;
  const labels = roles.besides(relation.labels, spec.x, spec.y, spec.value, Object.keys(spec.where ?? {}));
  // The last key changes fastest, as the hour does in `GROUP BY weekday, hour`.
  const x = roles.one(
    'x',
    spec.x,
    'a single value',
    roles.besides(relation.period ? [relation.period] : [], spec.y)[0] ?? labels.at(-1),
  );
  const y = roles.one('y', spec.y, 'a single value', roles.besides(labels, x)[0]);
  const value = roles.one('value', spec.value, 'a number', roles.besides(relation.measures, x, y)[0]);
  return x && y && value && { type: 'heatmap', x, y, value, time: timeOf(relation, x), ...chart };
}

export function rowsBody({ type, ...spec }: PanelSpec<'table' | 'log'>, roles: Roles): Body | undefined {
  const { relation } = roles;
  const columns = roles.many('columns', spec.columns, 'anything', relation.columns);
  if (!columns) return undefined;
  const time = timeOf(relation, type === 'log' ? newestBy(relation) : undefined);
  const wide = type === 'log' || columns.length > 5 || columns.some((column) => !meets('a single value', column));
  const rows = { order: newestFirst(relation), limit: type === 'log' ? 200 : 100 };
  return { type, columns, time, width: wide ? 12 : 6, height: 4, ...rows };
}

/** A query keeps its own order. */
function newestFirst(relation: Relation): string[] {
  if (relation.kind === 'query') return relation.key;
  if (relation.appendOnly) return ['-_id'];
  const newest = newestBy(relation);
  return newest ? [`-${newest.name}`] : relation.key;
}
