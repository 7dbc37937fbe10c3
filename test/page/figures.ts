import { resolvePanel } from '../../src/dashboards/panel.ts';
import { relationOf as withRoles } from '../../src/dashboards/relation.ts';
import { Palette } from '../../web/src/charts/palette.ts';
import { Formatter } from '../../web/src/format/values.ts';

export const zoned = 'TIMESTAMP WITH TIME ZONE';
export const every = (ms = 0, days = 0, months = 0) => ({ months, days, ms });

/** A panel over columns given as `{name: type}`, with the defaults of a dashboard file. */
export function panelOf(spec, types) {
  const columns = Object.entries(types).map(([name, type]) => ({ name, type }));
  return resolvePanel({ from: 'rows', ...spec }, withRoles(relationOf({ columns })));
}

export function relationOf(more = {}) {
  return { name: 'rows', kind: 'view', columns: [], key: ['_id'], appendOnly: false, reads: [], ...more };
}

export function sceneOf({ zone = 'UTC', now = '2030-01-01T00:00:00Z', relation = {}, ...more } = {}) {
  const [format, palette] = [new Formatter(zone), new Palette()];
  const fixed = { shown: [], picked: new Set() };
  return { format, palette, now: Date.parse(now), relation: relationOf(relation), ...fixed, ...more };
}

/** A figure's table: each row's exact place or, with `text`, its name, and then its numbers. */
export function valuesOf(figure, first = 'exact') {
  const sheet = figure.sheet();
  const rows = Array.from({ length: sheet.length }, (_, index) => sheet.row(index)).map(([place, ...values]) => [
    place[first],
    ...values.map(({ exact }) => JSON.parse(exact)),
  ]);
  return figure.instant ? rows.reverse() : rows;
}
