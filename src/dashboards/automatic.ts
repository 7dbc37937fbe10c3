// The dashboard of a project that has no dashboard file.
import { areAlike } from './fields.ts';
import { layOut } from './grid.ts';
import { placesOf } from './map.ts';
import type { Dashboard, Field, Panel } from './model.ts';
import { heading } from './names.ts';
import { resolvePanel } from './panel.ts';
import { isRank, type Relation } from './relation.ts';
import { namesOf } from './roles.ts';
import type { PanelSpec } from './schema.ts';

const most = { rankingLabels: 2, rankingMeasures: 3, chartsOfOneView: 3 };

/** Panels for each view and each query that needs no parameter. A project with none shows its inputs. */
export function automaticDashboard(relations: Relation[]): Dashboard {
  const own = relations.filter(({ name }) => !name.startsWith('freshet.'));
  const results = own.filter(
    ({ kind, parameters = [] }) => kind === 'view' || (kind === 'query' && !parameters.some((p) => p.required)),
  );
  const shown = (results.length > 0 ? results : own.filter(({ kind }) => kind !== 'query')).flatMap(choosePanels);
  // Numbers lead, and rows follow the charts. Otherwise panels keep the order of their statements.
  const tier = ({ type }: Panel): number => (type === 'number' ? 0 : type === 'table' ? 2 : 1);
  const panels = layOut(shown.toSorted((a, b) => tier(a) - tier(b)).map((panel) => ({ panel })));
  const timed = panels.some(({ time }) => time !== undefined);
  return {
    name: 'overview',
    title: 'Overview',
    latency: false,
    controls: timed ? [{ type: 'time', name: 'time', label: 'Time' }] : [],
    panels,
  };
}

/** The panels that suit a relation, the best first. There is always one. */
export function choosePanels(relation: Relation): Panel[] {
  const { name: from, key } = relation;
  const specs = (): PanelSpec[] => {
    if (key.length === 0) return [{ type: 'number', from }];
    const charts = chartsOf(relation);
    const map: PanelSpec[] = placesOf(relation).length > 0 ? [{ type: 'map', from }] : [];
    return charts.length > 0 ? [...map, ...charts] : [...map, { type: 'table', from }];
  };
  return specs().flatMap((spec) => resolvePanel(spec, relation) ?? []);
}

function chartsOf(relation: Relation): PanelSpec[] {
  const { name: from, kind, columns, labels, measures, period, shape, appendOnly } = relation;
  if (appendOnly || kind === 'table' || shape === 'sessions') return [];
  if (measures.length === 0 || labels.length > most.rankingLabels) return [];
  if (period && shape === 'top' && labels.length > 0) return [{ type: 'ranking', from }];
  if (period) return labels.length > 1 ? [] : seriesOf(relation);

  // A row with more to it than names and amounts is a record, such as the latest position of each vehicle.
  const plain = columns.every((column) => labels.includes(column) || measures.includes(column) || isRank(column));
  const named = labels.length > 0 && !placesOf(relation).some((place) => 'lat' in place);
  return plain && named && measures.length <= most.rankingMeasures ? [{ type: 'ranking', from }] : [];
}

/** Measures share a chart if they can share its axis. With a category, each has a chart of its own. */
function seriesOf({ name: from, labels, measures }: Relation): PanelSpec[] {
  const groups: Field[][] = [];
  for (const measure of measures) {
    // Two numbers without a unit may be a fare and a distance.
    const comparable = labels.length === 0 && (measure.additive || measure.unit);
    const group = groups.find(([first]) => comparable && first && areAlike(first, measure));
    if (group) group.push(measure);
    else groups.push([measure]);
  }
  return groups.slice(0, most.chartsOfOneView).map((group) => ({
    type: group.length === 1 && group[0]?.additive ? 'area' : 'line',
    from,
    y: namesOf(group),
    title: groups.length > 1 ? `${heading(from)}: ${group.map(({ label }) => label).join(', ')}` : undefined,
  }));
}
