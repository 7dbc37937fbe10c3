import type { RelationInfo } from '../../../src/api.ts';
import type { Column } from '../../../src/sql/database.ts';
import { heading } from '../format/names.ts';
import { isQuantity, isTemporal } from './columns.ts';
import type { Panel, Period } from './panel.ts';

/** How many rows each kind of panel subscribes to. */
const limits = { table: 100, bars: 10, windowedBars: 500, series: 180, seriesByCategory: 2000 };
const mostBarLabels = 2;
const mostBarMeasures = 3;

/** A panel for each view and each query that needs no parameter. A project with none shows its inputs. */
export function choosePanels(relations: RelationInfo[]): Panel[] {
  const own = relations.filter(({ name }) => !name.startsWith('freshet.'));
  const results = own.filter(
    ({ kind, parameters = [] }) => kind === 'view' || (kind === 'query' && !parameters.some((p) => p.required)),
  );
  return (results.length > 0 ? results : own.filter(({ kind }) => kind !== 'query')).map(choosePanel);
}

export function choosePanel(relation: RelationInfo): Panel {
  const { name, columns, key } = relation;
  const title = heading(name);
  if (key.length === 0) return { type: 'numbers', title, columns, request: { name, order: [], limit: 1 } };
  return chart(relation) ?? { type: 'table', title, columns, request: { name, ...tableRows(relation) } };
}

function chart(relation: RelationInfo): Panel | undefined {
  const { name, columns, key, shape } = relation;
  if (relation.appendOnly || relation.kind === 'table' || shape === 'sessions') return undefined;
  const hiddenKey = key.includes('_id');
  // Without a key of its own, whatever is not a quantity must be what tells the rows apart.
  const groups = columns.filter((column) => (hiddenKey ? !isQuantity(column) : key.includes(column.name)));
  const [first, ...others] = columns.filter((column) => isQuantity(column) && !groups.includes(column));
  if (!first) return undefined;
  const measures: [Column, ...Column[]] = [first, ...others];
  const period = findPeriod(relation, groups);
  const labels = groups.filter(({ type }) => !isTemporal(type));
  if (labels.length > mostBarLabels) return undefined;

  const title = heading(name);
  const largest = `-${first.name}`;
  if (period) {
    const order = [`-${period.start.name}`, largest];
    if (shape === 'top' && labels.length > 0) {
      return { type: 'bars', title, period, labels, measures, request: { name, order, limit: limits.windowedBars } };
    }
    const limit = labels.length > 0 ? limits.seriesByCategory : limits.series;
    return { type: 'series', title, period, categories: labels, measures, request: { name, order, limit } };
  }

  // A row with more to it than names and amounts is a record, such as the latest position of each vehicle.
  const plain = columns.every((column) => labels.includes(column) || isQuantity(column) || isRank(column));
  if (!plain || labels.length === 0 || measures.length > mostBarMeasures) return undefined;
  return { type: 'bars', title, labels, measures, request: { name, order: [largest], limit: limits.bars } };
}

function isRank({ name }: Column): boolean {
  return /^(rank|rn)$/i.test(name);
}

function findPeriod({ columns, time, key }: RelationInfo, groups: Column[]): Period | undefined {
  const times = columns.filter(({ type }) => isTemporal(type));
  const named = (name: string | undefined): Column | undefined => times.find((column) => column.name === name);
  const end = named('window_end');
  const grouped = times.filter((column) => groups.includes(column));
  const start = named('window_start') ?? grouped.find(({ name }) => name === time) ?? grouped[0];
  if (!start) return undefined;
  const isWindow = end !== undefined || start.name === 'window_start';
  // With a hidden key, a time beside a name is more likely an event than a period.
  if (!isWindow && (grouped.length > 1 || (key.includes('_id') && groups.length > 1))) return undefined;
  return end && end !== start ? { start, end } : { start };
}

function tableRows({ kind, columns, key, appendOnly, time, shape }: RelationInfo): { order: string[]; limit: number } {
  const limit = limits.table;
  if (kind === 'query') return { order: key, limit };
  if (appendOnly) return { order: ['-_id'], limit };
  const times = columns.filter(({ type }) => isTemporal(type)).map(({ name }) => name);
  // A session's end tells when it was last active.
  const newest = shape === 'sessions' && times.includes('window_end') ? 'window_end' : (time ?? times[0]);
  return { order: newest ? [`-${newest}`] : key, limit };
}
