// What each type of chart asks of the server.
import type { Period, ReadOptions, RelationInfo, Summary } from '../../../src/api.ts';
import type {
  Field,
  HeatmapPanel,
  HistogramPanel,
  Panel,
  RankingPanel,
  ScatterPanel,
  SeriesPanel,
} from '../../../src/dashboards/model.ts';
import { isNumeric, isTemporal } from '../../../src/sql/types.ts';
import type { AskContext } from '../panels/kind.ts';
import { lengthOf } from './data/steps.ts';
import { namesOf, totalsOf } from './totals.ts';

/** Where SQL cannot thin the rows, a chart takes this many and says so. */
export const mostRows = 20_000;
const mostDots = 5000;
/** More than a chart shows, so that it can hold on to one that has just been overtaken. */
const mostCategories = 12;
const mostTotals = 100;

/** With the ends of its windows, which tell how long they are. */
function columnsOf(fields: (Field | undefined)[], { columns }: RelationInfo): string[] {
  const names = fields.flatMap((field) => field?.name ?? []);
  const ends = columns.map(({ name }) => name).filter((name) => /^window_(start|end)$/.test(name));
  return [...new Set([...names, ...(ends.some((end) => names.includes(end)) ? ends : [])])];
}

/** A limit keeps the newest rows, unless the panel has an order. A query otherwise keeps its own. */
function limited({ order, limit }: Panel, x: Field, relation: RelationInfo, most: number): ReadOptions {
  const own = relation.kind === 'query' ? ['_id'] : [];
  const newest = isTemporal(x.type) ? [`-${x.name}`] : relation.appendOnly ? ['-_id'] : own;
  return { order: order.length > 0 ? order : newest, limit: limit ?? most };
}

export function askSeries(panel: SeriesPanel, { relation, pixels, period }: AskContext): ReadOptions {
  const { x, y, by } = panel;
  const columns = columnsOf([x, ...y, by], relation);
  if (!isContinuous(panel) || panel.limit) return askCells(panel, columns, relation);
  // Thinning reads the whole range for each change, so it is left out where it would drop nothing.
  if (windowCount(x, relation, period) <= pixels * 2) return { columns };
  return { columns, summary: thinning(panel, relation, pixels) };
}

function isContinuous({ type, x }: SeriesPanel): boolean {
  return isTemporal(x.type) || (isNumeric(x.type) && type !== 'bars');
}

/** Events are always summed in SQL. Other rows are few as a rule, and keep their own order. */
function askCells(panel: SeriesPanel | HeatmapPanel, columns: string[], relation: RelationInfo): ReadOptions {
  const folded = relation.appendOnly ? askFolded(panel, relation) : undefined;
  return folded ?? { columns, ...limited(panel, panel.x, relation, mostRows) };
}

/** What to ask for in place of too many rows. A panel with a limit wants those rows alone. */
export function askFolded(panel: SeriesPanel | HeatmapPanel, relation: RelationInfo): ReadOptions | undefined {
  if (panel.limit) return undefined;
  if (panel.type !== 'heatmap' && isContinuous(panel)) return { summary: thinning(panel, relation, 600) };
  const { x } = panel;
  const [other, amounts] = panel.type === 'heatmap' ? [panel.y, [panel.value]] : [panel.by, panel.y];
  const places = other && other.name !== x.name ? [x, other] : [x];
  const totals = totalsOf(panel, places, amounts, columnsOf([x], relation));
  // Numbers and times keep all their places on an axis, and so do the texts along a line.
  const folds = (field: Field): boolean =>
    (panel.type !== 'heatmap' && field !== x) ||
    ((panel.type === 'heatmap' || panel.type === 'bars') && !isNumeric(field.type) && !isTemporal(field.type));
  const top = { of: namesOf(places.filter(folds)), count: mostTotals };
  const order = panel.order.length === 0 && isTemporal(x.type) ? [`-${x.name}`] : panel.order;
  return totals && { summary: { ...totals, top }, order, limit: mostRows };
}

function thinning(panel: SeriesPanel, relation: RelationInfo, pixels: number): Summary {
  const { type, x, y, by } = panel;
  const additive = y.every((field) => field.additive);
  // A stack keeps all the rows of an `x`, as a point that is their sum needs.
  const stacked =
    panel.stacked ||
    type === 'bars' ||
    ((additive || !!relation.window) && !relation.appendOnly && !isKey([x, by], panel, relation));
  const top = by && { count: mostCategories, additive };
  return { kind: 'thinned', x: x.name, y: y.map(({ name }) => name), by: by?.name, stacked, pixels, top };
}

function windowCount(x: Field, { window, retentionMs = Infinity }: RelationInfo, period: Period | undefined): number {
  if (!window || ![window.start, window.end].includes(x.name)) return Infinity;
  const { lastMs, since = '', until = '' } = period ?? {};
  const length = lastMs ?? (Date.parse(until) - Date.parse(since) || Infinity);
  return Math.min(period?.column ? length : Infinity, retentionMs) / lengthOf(window.slide);
}

/** Whether no two of a panel's rows agree in all of these. */
function isKey(fields: (Field | undefined)[], { where }: Panel, { key, window }: RelationInfo): boolean {
  const names = fields.map((field) => field?.name);
  const fixed = Object.keys(where).filter((column) => 'value' in (where[column] ?? {}));
  const ends = [window?.start, window?.end];
  const told = [...names, ...fixed, ...(names.some((name) => name && ends.includes(name)) ? ends : [])];
  return key.every((column) => told.includes(column));
}

export function askScatter(panel: ScatterPanel, { relation }: AskContext): ReadOptions {
  const { x, y, by, size } = panel;
  return { columns: columnsOf([x, y, by, size], relation), ...limited(panel, x, relation, mostDots) };
}

export function askHistogram({ x, bins, weight }: HistogramPanel): ReadOptions {
  return { summary: { kind: 'bins', x: x.name, bins, weight: weight?.name } };
}

export function askHeatmap(panel: HeatmapPanel, { relation }: AskContext): ReadOptions {
  const { x, y, value } = panel;
  return askCells(panel, columnsOf([x, y, value], relation), relation);
}

export function askRanking(panel: RankingPanel, { relation, period }: AskContext): ReadOptions {
  const { labels, values, newest, order, limit } = panel;
  const columns = columnsOf([...labels, ...values, newest], relation);
  const { window, watermark } = relation;
  const sliding = window && lengthOf(window.size) > lengthOf(window.slide);
  const summary =
    (newest || !sliding) && ranksSums(panel, relation)
      ? totalsOf(panel, [...labels, newest], values, columns)
      : undefined;
  if (!newest || !sliding || ![window.start, window.end].includes(newest.name) || !watermark || period?.until) {
    return { columns, summary, order, limit };
  }
  // The newest sliding window holds one slide. The oldest that is still open holds all up to the present.
  const rest = order.filter((term) => term !== `-${newest.name}`);
  return { columns, summary, order: [newest.name, ...rest], limit, range: { column: newest.name, lastMs: 0 } };
}

/** Rows of one label make one bar, if they can be added. A query's rows, and a table's, are ranked as they are. */
function ranksSums(panel: RankingPanel, relation: RelationInfo): boolean {
  const { labels, values, newest } = panel;
  const grouped =
    relation.kind === 'view' && !relation.key.includes('_id') && !isKey([...labels, newest], panel, relation);
  return (grouped || relation.appendOnly) && values.every(({ additive, distinct }) => additive && !distinct);
}
