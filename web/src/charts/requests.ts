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

/** Where SQL cannot thin the rows, a chart takes this many and says so. */
export const mostRows = 20_000;
const mostDots = 5000;
/** More than a chart shows, so that it can hold on to one that has just been overtaken. */
const mostCategories = 12;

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
  const { type, x, y, by } = panel;
  const columns = columnsOf([x, ...y, by], relation);
  const continuous = isTemporal(x.type) || (isNumeric(x.type) && type !== 'bars');
  if (!continuous || panel.limit) return { columns, ...limited(panel, x, relation, mostRows) };
  // Thinning reads the whole range for each change, so it is left out where it would drop nothing.
  if (windowCount(x, relation, period) <= pixels * 2) return { columns };
  return { columns, summary: thinning(panel, relation, pixels) };
}

export function thinning(panel: SeriesPanel, relation: RelationInfo, pixels: number): Summary {
  const { type, x, y, by } = panel;
  const additive = y.every((field) => field.additive);
  // A stack keeps all the rows of an `x`, as a point that is their sum needs.
  const stacked =
    panel.stacked || type === 'bars' || (additive && !relation.appendOnly && !hasOneRowPerPoint(panel, relation));
  const top = by && { count: mostCategories, additive };
  return { kind: 'thinned', x: x.name, y: y.map(({ name }) => name), by: by?.name, stacked, pixels, top };
}

function windowCount(x: Field, { window, retentionMs = Infinity }: RelationInfo, period: Period | undefined): number {
  if (!window || ![window.start, window.end].includes(x.name)) return Infinity;
  const { lastMs, since = '', until = '' } = period ?? {};
  const length = lastMs ?? (Date.parse(until) - Date.parse(since) || Infinity);
  return Math.min(period?.column ? length : Infinity, retentionMs) / lengthOf(window.slide);
}

function hasOneRowPerPoint({ x, by, where }: SeriesPanel, { key, window }: RelationInfo): boolean {
  const fixed = Object.keys(where).filter((column) => 'value' in (where[column] ?? {}));
  const ends = [window?.start, window?.end];
  const told = [x.name, by?.name, ...fixed, ...(ends.includes(x.name) ? ends : [])];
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
  return { columns: columnsOf([x, y, value], relation), ...limited(panel, x, relation, mostRows) };
}

export function askRanking(panel: RankingPanel, { relation, period }: AskContext): ReadOptions {
  const { labels, values, newest, order, limit } = panel;
  const columns = columnsOf([...labels, ...values, newest], relation);
  const { window, watermark } = relation;
  const sliding = window && lengthOf(window.size) > lengthOf(window.slide);
  if (!newest || !sliding || ![window.start, window.end].includes(newest.name) || !watermark || period?.until) {
    return { columns, order, limit };
  }
  // The newest sliding window holds one slide. The oldest that is still open holds all up to the present.
  const rest = order.filter((term) => term !== `-${newest.name}`);
  return { columns, order: [newest.name, ...rest], limit, range: { column: newest.name, lastMs: 0 } };
}
