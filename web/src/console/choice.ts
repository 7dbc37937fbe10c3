// Which charts suit a result. The dashboards' rules choose, from what the rows tell about themselves.

import { rowId } from '../../../src/client/rows.ts';
import { choosePanels } from '../../../src/dashboards/automatic.ts';
import { isQuantity } from '../../../src/dashboards/fields.ts';
import type { Field, Panel } from '../../../src/dashboards/model.ts';
import { wordsOf } from '../../../src/dashboards/names.ts';
import { resolvePanel } from '../../../src/dashboards/panel.ts';
import { type Relation, relationOf } from '../../../src/dashboards/relation.ts';
import { namesOf } from '../../../src/dashboards/roles.ts';
import type { PanelSpec } from '../../../src/dashboards/schema.ts';
import { isNumeric } from '../../../src/sql/types.ts';
import type { Answer } from './runner.ts';

const series = ['x', 'y', 'by'];

/** The roles are keys of a panel in a dashboard's file. */
export const chartTypes = {
  line: { title: 'Line', roles: series },
  area: { title: 'Area', roles: series },
  bars: { title: 'Bars', roles: series },
  ranking: { title: 'Ranking', roles: ['labels', 'values'] },
  scatter: { title: 'Scatter', roles: ['x', 'y', 'by', 'size'] },
  histogram: { title: 'Histogram', roles: ['x'] },
  heatmap: { title: 'Heat map', roles: ['x', 'y', 'value'] },
  map: { title: 'Map', roles: ['color', 'size'] },
  number: { title: 'Number', roles: [] },
};

export type ChartType = keyof typeof chartTypes;

/** A column's name, or `none`, by role. */
export type Casting = Record<string, string>;

const name = 'result';
const mostRanked = 100;

export function relationOfAnswer(answer: Answer): Relation {
  const { columns, rows } = answer;
  const key = keyOf(answer);
  const traits = columns.map((column) => ({
    geohash:
      wordsOf(column.name).includes('cell') &&
      rows.every((row) => /^[0-9b-hjkmnp-z]{0,12}$/.test(String(row[column.name] ?? ''))),
  }));
  // Rows that are not grouped are events.
  return relationOf({ name, kind: 'query', columns, key: key ?? ['_id'], appendOnly: !key }, traits);
}

/** What the result seems to be grouped by: all but its amounts, and as many leading integers as it takes. */
function keyOf({ columns, rows }: Answer): string[] | undefined {
  const key = namesOf(columns.filter((column) => !isQuantity(column)));
  const isUnique = (): boolean => new Set(rows.map((row) => rowId(row, key))).size === rows.length;
  for (const { name, type } of columns.filter(isQuantity).slice(0, -1)) {
    if (isUnique() || !type.includes('INT')) break;
    key.push(name);
  }
  return isUnique() ? key : undefined;
}

/** Nothing if the columns do not fit the type or their roles. */
export function chartOf(relation: Relation, type: ChartType, casting: Casting = {}): Panel | undefined {
  const resolve = (roles: Casting): Panel | undefined => {
    let fits = true;
    const misfit = (): void => {
      fits = false;
    };
    const spec = { type, from: name, limit: type === 'ranking' ? mostRanked : undefined, ...roles } as PanelSpec;
    const panel = resolvePanel(spec, relation, { value: misfit, key: misfit, lack: misfit });
    return fits ? panel : undefined;
  };
  // A number shows one row, or the newest of a series.
  if (type === 'number' && relation.key.length > 0 && (!relation.period || relation.labels.length > 0))
    return undefined;
  const [first] = namesOf(relation.columns);
  return (
    resolve(casting) ?? (first && chartTypes[type].roles === series ? resolve({ x: first, ...casting }) : undefined)
  );
}

/** The types that fit, and the best of them. */
export function typesFor(relation: Relation): { types: ChartType[]; best?: ChartType } {
  const types = (Object.keys(chartTypes) as ChartType[]).filter((type) => chartOf(relation, type));
  const chosen = choosePanels(relation)[0]?.type;
  // Numbers, such as the hours of a day, have an order of their own.
  const [label, other] = relation.labels;
  const along = chosen === 'ranking' && label && !other && isNumeric(label.type);
  const wishes = [along ? 'bars' : chosen, 'scatter', 'histogram', ...types];
  return { types, best: wishes.find((type) => types.includes(type as ChartType)) as ChartType | undefined };
}

/** The wishes that fit. Others may be left from an earlier query. */
export function castingOf(relation: Relation, type: ChartType, wished: (role: string) => string | null): Casting {
  const casting: Casting = {};
  for (const role of chartTypes[type].roles) {
    const column = wished(role);
    if (column && chartOf(relation, type, { ...casting, [role]: column })) casting[role] = column;
  }
  return casting;
}

/** The columns that have a role in a chart. */
export function castIn(panel: Panel, role: string): string[] {
  const holder = panel.type === 'map' && role === 'size' ? panel.marks : panel;
  return namesOf([(holder as unknown as Record<string, Field | Field[] | undefined>)[role] ?? []].flat());
}
