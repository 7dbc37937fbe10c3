import { columnHeading, heading } from '../dashboards/names.ts';
import type { FieldSpec } from '../dashboards/schema.ts';
import { isNumeric } from '../sql/types.ts';
import type { Draft } from './draft.ts';
import { FreeNames } from './names.ts';
import type { Sampled } from './story.ts';
import { yamlFile } from './yaml-file.ts';

type Panel = Record<string, unknown>;

export function dashboardFile(draft: Draft): string {
  const { stream, story, views, aliases } = draft;
  const { time, place, kind, measures, spread, details } = story;
  const controls = new FreeNames(['time', 'since', 'until', 'page', 'dashboard', 'sql']);
  const filters = [...views.by].map(([column, view]) => ({ column, view, control: controls.take(column.name) }));
  const where = () =>
    filters.length > 0 && {
      where: Object.fromEntries(filters.map(({ column, control }) => [column.name, `$${control}`])),
    };
  const rankings = filters.map(({ column, view, control }) => ({
    ...{ type: 'ranking', title: `Rows by ${nounOf(column)}`, from: view, labels: fieldOf(column) },
    values: [aliases.rows, ...measures.slice(0, 1).map((measure) => aliases.of.get(measure)?.avg)],
    click: { [control]: column.name },
  }));
  const color = measures[0] ?? kind;
  const map = place && {
    ...{ type: 'map', title: 'Places of the latest rows', from: stream, lat: place.lat.name, lon: place.lon.name },
    ...{
      color: color && fieldOf(color),
      size: 'none',
      details: details.map(fieldOf),
      ...where(),
    },
  };
  const histogram = spread && {
    ...{ type: 'histogram', title: `Spread of ${nounOf(spread)}`, from: stream, x: fieldOf(spread), ...where() },
  };
  const columns = (details.length > 0 ? details : draft.fields).map(fieldOf);
  const order = time && `-${time.column.name}`;
  const rows = { type: time ? 'log' : 'table', title: 'Latest rows', from: stream, columns, order, ...where() };

  const beside = map ? rankings.slice(0, 1) : [];
  const charts = chartsOf(draft);
  const shares = [...rankings.slice(beside.length), ...(histogram ? [histogram] : [])];
  const panels = [
    { type: 'number', title: 'All rows', from: views.totals, width: 12 },
    ...(map ? [{ ...map, width: 12 - 4 * beside.length, height: 4 }] : []),
    ...beside.map((ranking) => ({ ...ranking, width: 4, height: 4 })),
    ...(time?.snapshot ? [shares, charts] : [charts, shares]).flatMap(sideBySide),
    { ...rows, width: 12 },
  ];
  const description = filters.length > 0 ? 'Rankings count all rows. Click a bar to see only its rows.' : undefined;
  const contents = { title: 'Overview', description, controls: time && { time: { type: 'time' } }, panels };
  return yamlFile('Each panel shows a stream or a view of pipeline.sql. Edits apply while it runs.', contents, 2);
}

function chartsOf({ story: { time, place, kind, measures, dimensions }, views, aliases }: Draft): Panel[] {
  if (!time) return [];
  const per = `per ${time.unit.toLowerCase()}`;
  const counts = {
    ...{ type: 'bars', title: `Rows ${per}${kind ? `, by ${nounOf(kind)}` : ''}`, from: views.counts },
    ...{ y: aliases.rows, by: kind && fieldOf(kind) },
  };
  // A sensor's readings are about their values. Events are about how many there are.
  const readings = measures.length > 0 && dimensions.length === 0 && !place;
  const lines = measures.map((measure) => {
    const { min, avg, max } = aliases.of.get(measure) ?? {};
    const title = `${heading(readings ? nounOf(measure) : `average ${nounOf(measure)}`)} ${per}`;
    return { type: 'line', title, from: views.averages, y: readings ? [avg, min, max] : avg };
  });
  return readings ? [...lines, counts] : [counts, ...lines];
}

function sideBySide(panels: Panel[]): Panel[] {
  return panels.map((panel) => ({ ...panel, width: panels.length === 4 ? 6 : 12 / panels.length }));
}

/** By itself, `none` would name no column. */
function fieldOf({ name }: { name: string }): FieldSpec {
  return name === 'none' ? { column: name } : name;
}

/** A name in the middle of a title. A number's values show its unit. */
function nounOf({ name, type }: Sampled): string {
  return (isNumeric(type) ? columnHeading : heading)(`a ${name.replace(/^_+/, '')}`).slice(2);
}
