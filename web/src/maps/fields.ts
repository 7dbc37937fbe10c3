import type { Field, MapPanel, Marks } from '../../../src/dashboards/model.ts';

function distinct(fields: (Field | undefined)[]): Field[] {
  const given = fields.filter((field) => field !== undefined);
  return given.filter(({ name }, index) => given.findIndex((field) => field.name === name) === index);
}

function placeFields(marks: Marks): Field[] {
  const places = marks.kind === 'routes' ? marks.ends : [marks];
  return places.flatMap((place) => ('cell' in place ? [place.cell] : [place.lat, place.lon]));
}

/** What a hover shows: the details, and whatever the mark's size and colour stand for. With none, its place. */
export function hoverFields({ details, marks, color }: MapPanel): Field[] {
  const fields = distinct([...details, 'size' in marks ? marks.size : undefined, color]);
  return fields.length > 0 ? fields : placeFields(marks);
}

/** All that a map shows of a row. */
export function shownFields(panel: MapPanel): Field[] {
  return distinct([...hoverFields(panel), ...placeFields(panel.marks)]);
}
